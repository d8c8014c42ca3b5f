package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of a failed attempt's files a pull request's summary shows. */
class MarkdownWorkTest extends ProjectTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          See notes.md.          | 1  | NOTES
          I edited app.txt.      | 40 | -OLD +NEW
          Done.                  | 1  | NOTES -OLD +NEW
          It is all here.        | 40 | ''
          Unlike my-notes.md2.   | 40 | ''
          """)
  void theFilesAreThoseThatTheAnswerPointsTo(String answer, int times, String shown) {
    project.write("fixture/app.txt", "OLD\n");
    project.suite(
        "mkdir out; echo '``` NOTES @me' > out/notes.md; echo NEW > app.txt; echo '"
            + answer.repeat(times)
            + "'",
        "repeats: 1\n"
            + "cases: [{task: Go, access: write, fixture: fixture, checks: [contains: absent]}]");
    project.assay("run", ".", "--allow-write").exits(1);
    String markdown = project.assay("report", "last", "--format", "markdown").exits(0).out();
    assertThat(
            String.join(
                " ", Stream.of("NOTES", "-OLD", "+NEW").filter(markdown::contains).toList()))
        .isEqualTo(shown);
    assertThat(markdown.replaceAll("(?s)````text.*?\n````", "")).doesNotContain("@me");
    assertThat(project.assay("report", "last", "--format", "markdown", "--redact").out())
        .doesNotContain("NOTES", "NEW");
  }
}
