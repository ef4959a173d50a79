"""Errors, with the names by which Amazon's clients choose an exception."""

from typing import Literal

Code = Literal[
    "AccessDeniedException",
    "IdempotentParameterMismatchException",
    "IncompleteSignatureException",
    "InternalServerError",
    "InvalidPaginationTokenException",
    "InvalidParameterException",
    "InvalidS3ObjectException",
    "InvalidSignatureException",
    "LimitExceededException",
    "MissingAuthenticationTokenException",
    "ProvisionedThroughputExceededException",
    "ResourceNotFoundException",
    "UnknownOperationException",
    "UnrecognizedClientException",
]


class RekognitionError(Exception):
    def __init__(self, code: Code, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.code, self.status = code, status
