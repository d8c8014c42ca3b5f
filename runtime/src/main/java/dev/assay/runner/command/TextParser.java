package dev.assay.runner.command;

import dev.assay.attempt.Outcome;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.attempt.Transport;
import dev.assay.attempt.Usage;
import dev.assay.runner.OutputParser;
import java.util.List;

/** Takes all of a program's output, but for the line break at its end, as its answer. */
public final class TextParser implements OutputParser {
  public static final String NAME = "text";

  @Override
  public Transcript parse(String output) {
    int end = output.length();
    while (end > 0 && (output.charAt(end - 1) == '\n' || output.charAt(end - 1) == '\r')) {
      end--;
    }
    String answer = output.substring(0, end);
    return new Transcript(
        answer.isBlank() ? List.of() : List.of(new Step.Message(answer)),
        answer,
        Transcript.Visibility.NO_CALLS,
        Outcome.Completed.NORMALLY,
        Transport.UNKNOWN,
        Usage.UNKNOWN,
        Transcript.Identity.UNKNOWN);
  }
}
