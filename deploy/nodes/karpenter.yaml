# Example node pools for Karpenter on AWS: one for the workers, one for Triton. Use them with
# `nodes: dedicated` on both pools. They take an EC2NodeClass named `default`, with 100 GB of disk.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: tailslate-workers
spec:
  template:
    metadata:
      labels: {tailslate/pool: workers}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints:
        - {key: tailslate/pool, value: workers, effect: NoSchedule}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
        - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m]}
        - {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["5"]}
        # A lost worker costs one task, which another does again.
        - {key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}
  limits: {cpu: 64}
  # The scaler has waited out its stabilization window, so there is no reason to wait long again.
  disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 1m}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: tailslate-triton
spec:
  template:
    metadata:
      labels: {tailslate/pool: triton}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints:
        - {key: tailslate/pool, value: triton, effect: NoSchedule}
        - {key: nvidia.com/gpu, effect: NoSchedule}
      requirements:
        # One kind of GPU, so that all replicas share their TensorRT engines.
        - {key: node.kubernetes.io/instance-type, operator: In, values: [g4dn.xlarge, g4dn.2xlarge]}
        - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
  # One more than the scaler's maximum, for a rollout.
  limits: {nvidia.com/gpu: 5}
  # A replica starts too slowly to be moved for a small saving.
  disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 1m}
