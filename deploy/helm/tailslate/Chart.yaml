apiVersion: v2
name: tailslate
description: Video analytics on cheap CPUs and shared Triton servers
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
