package dev.assay.temporal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.dispatch.SubmissionId;
import dev.assay.dispatch.TaskResult;
import dev.assay.execution.StepId;
import dev.assay.format.Records;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Payloads are records as the store spells them, so they too carry a format version. */
final class Wire {
  private Wire() {}

  /** A step, and the run that it belongs to. */
  record Assignment(SubmissionId submission, StepId stepId) {}

  /** A reply needs a record around it for its type to be written. */
  record Answer(TaskResult reply) {}

  static String write(Record record) {
    return Records.line(record);
  }

  static String answer(TaskResult reply) {
    return write(new Answer(reply));
  }

  static TaskResult reply(String text) {
    return read(text, Answer.class).reply;
  }

  static <T extends Record> T read(String text, Class<T> type) {
    try {
      return Records.read(text.getBytes(UTF_8), type, Path.of("a Temporal payload"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
