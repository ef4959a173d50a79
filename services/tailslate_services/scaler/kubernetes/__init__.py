"""The pools as two Deployments, and a Lease for one leader."""

from tailslate_services.scaler.kubernetes.api import Api
from tailslate_services.scaler.kubernetes.driver import KubernetesDriver
from tailslate_services.scaler.kubernetes.lease import Lease

__all__ = ["Api", "KubernetesDriver", "Lease"]
