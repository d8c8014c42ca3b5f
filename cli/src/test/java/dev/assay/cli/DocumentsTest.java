package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Documents that an agent delivers, from the run to the page. */
@Slow
class DocumentsTest {
  private static final Path FIXTURES = Outside.HOME.resolve("runtime/src/test/resources/documents");

  @Test
  void aDocumentIsCheckedAndShownAndAScanIsAnError(@TempDir Path temp) {
    var project = new Project(temp);
    project.suite(
        "cp '" + FIXTURES + "/pdfkit.pdf' '" + FIXTURES + "/scan.pdf' .; echo Done",
        """
        cases:
          - {task: a, access: write, checks: [{contains: The total is 42, in: everything}, {not-contains: page, file: pdfkit.pdf}]}
          - {task: b, access: write, checks: [{not-contains: TODO, in: everything}]}
        """);
    Project.Result run = project.json("run", ".", "--repeats", "1", "--allow-write").exits(2);
    assertThat(run.each("/score")).containsExactly("1.0", "null");
    assertThat(run.out())
        .contains("scan.pdf could not be read: it has no text")
        .doesNotContain("Fix the check");
    assertThat(Project.contents(project.root.resolve(".assay/runs")))
        .anySatisfy(
            (file, text) -> {
              assertThat(file).hasFileName("report.html");
              assertThat(text).contains("The total is 42. The total");
            });
  }

  @Test
  void aSecretInADocumentIsCheckedAndThenLeftOutOfTheStore(@TempDir Path temp) {
    var project = new Project(temp);
    project.env.put("SUPPLIER", "Acme Corporation");
    project.suite(
        "cp '" + FIXTURES + "/reportlab.pdf' a.pdf; echo Done",
        """
        defaults: {env: {SUPPLIER: '${SUPPLIER}'}}
        cases: [{task: a, access: write, checks: [{matches: 'Ac.e Corp', file: a.pdf}]}]
        """);
    Project.Result run = project.json("run", ".", "--repeats", "1", "--allow-write").exits(0);
    assertThat(run.each("/score")).containsExactly("1.0");
    assertThat(run.file(0, "files/a.pdf")).contains("show that [masked SUPPLIER] kept its lead");
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains("Acme"));
    assertThat(project.root.resolve(".assay/cache/documents")).doesNotExist();
  }

  @Test
  void aReaderThatCannotWorkLosesNothing(@TempDir Path temp) throws Exception {
    var project = new Project(temp);
    project.suite(
        "cp '" + FIXTURES + "/pdfkit.pdf' a.pdf; echo Done",
        "cases: [{task: a, access: write, checks: [{contains: total is 42, file: a.pdf}]}]");
    List<String> withoutPdfBox =
        Stream.concat(
                Project.java(List.of()).stream(),
                Stream.of("run", ".", "--repeats", "1", "--allow-write"))
            .map(word -> word.replace("/fontbox-", "/missing-"))
            .toList();
    assertThat(project.launch(withoutPdfBox).waitFor()).isEqualTo(2);
    assertThat(project.output()).contains("a.pdf could not be read just now", "reads it again");
    assertThat(project.json("report", "last").each("/score")).containsExactly("1.0");
  }
}
