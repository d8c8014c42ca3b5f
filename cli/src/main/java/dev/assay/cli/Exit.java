package dev.assay.cli;

import dev.assay.compare.RunResult;

/** The exit codes. */
final class Exit {
  static final int PASSED = 0;
  static final int FAILED = 1;
  static final int NO_RESULT = 2;
  static final int INTERRUPTED = 130;

  private Exit() {}

  static int of(RunResult.Status standing) {
    return switch (standing) {
      case PASSED -> PASSED;
      case FAILED -> FAILED;
      case NO_RESULT -> NO_RESULT;
    };
  }
}
