package dev.assay.check;

import static dev.assay.suite.Shape.Plain.FLAG;
import static dev.assay.suite.Shape.Plain.TEXT;

import dev.assay.suite.Check;
import dev.assay.suite.Key;
import dev.assay.suite.Shape;
import java.util.List;
import java.util.stream.Stream;

/** The keys with which a check chooses what it reads. */
final class CheckOptions {
  static final Key FILE = Key.of("file", TEXT, "Read this file, and not the answer.");

  /** The options of a rule that reads the answer or a file. */
  static final List<Key> SUBJECT =
      List.of(
          FILE,
          Key.of("in", Shape.choice(Check.Scope.class), "How much of the agent's work is read."),
          Key.of("at", TEXT, "A JSON Pointer."),
          Key.of("some", TEXT, "A JSON Pointer to a list, for some element of which it must hold."),
          Key.of(
              "every", TEXT, "A JSON Pointer to a list, for each element of which it must hold."));

  /** Those options, and {@code ignore-case}. */
  static final List<Key> SUBJECT_AND_CASE =
      Stream.concat(SUBJECT.stream(), Stream.of(Key.of("ignore-case", FLAG))).toList();

  private CheckOptions() {}
}
