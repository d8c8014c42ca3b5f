package dev.assay.document.extract;

/** A file cannot be read, for a reason that the user is told. */
final class UnreadableException extends RuntimeException {
  UnreadableException(String reason) {
    super(reason);
  }
}
