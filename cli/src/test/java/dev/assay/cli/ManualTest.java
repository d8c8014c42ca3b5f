package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.assay.testing.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** The manual's links lead somewhere, its commands exist, and its examples print what it shows. */
class ManualTest extends ProjectTest {
  private static final Pattern PAGE_NAME = Pattern.compile("\\bdocs/[a-z-]+\\.md(#[\\w-]+)?");

  private static boolean resolves(Path from, String link) {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? from : from.resolveSibling(parts[0]).normalize();
    return Files.exists(target)
        && (parts.length == 1
            || new ManualPage(Outside.HOME.relativize(target).toString())
                .anchors()
                .contains(parts[1]));
  }

  @Test
  void everyRelativeLinkResolves() {
    var broken = new ArrayList<String>();
    for (ManualPage page : ManualPage.all()) {
      page.links().stream()
          .filter(link -> !link.matches("https?://.*") && !resolves(page.file(), link))
          .forEach(link -> broken.add(page + ": " + link));
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void aLinkNeedsBothItsFileAndItsHeading() {
    Path from = Outside.HOME.resolve("docs/tutorial.md");
    assertThat(List.of("#terms", "commands.md#doctor---live", "../examples"))
        .allMatch(link -> resolves(from, link));
    assertThat(List.of("#term", "commands.md#terms", "examples"))
        .noneMatch(link -> resolves(from, link));
  }

  @Test
  void everyPageThatTheSourceNamesExists() {
    var missing = new ArrayList<String>();
    for (String path :
        ManualPage.filesUnder(
            "action.yml",
            "scripts",
            "skills",
            "examples",
            "bench/src",
            "core/src",
            "runtime/src/main",
            "cli/src/main",
            "temporal/src")) {
      PAGE_NAME
          .matcher(Project.read(Outside.HOME.resolve(path)))
          .results()
          .map(MatchResult::group)
          .filter(name -> !resolves(Outside.HOME.resolve("README.md"), name))
          .forEach(name -> missing.add(path + ": " + name));
    }
    assertThat(missing).isEmpty();
  }

  @Test
  void theReadmeLeadsToEveryPage() {
    assertThat(new ManualPage("README.md").links())
        .containsAll(
            ManualPage.filesUnder("docs").stream().filter(path -> path.endsWith(".md")).toList());
  }

  @Test
  void everyCommandInAShellBlockParses() {
    assertThat(
            ManualPage.all().stream()
                .flatMap(page -> page.blocks().stream())
                .flatMap(block -> ShownCommand.in(block).stream())
                .filter(ShownCommand::isAssay))
        .isNotEmpty()
        .allSatisfy(
            command ->
                assertThatCode(
                        () -> project.parser(command.arguments()).parseArgs(command.arguments()))
                    .doesNotThrowAnyException());
  }

  /** These may have placeholders for their values, so only the names are checked. */
  @Test
  void everyCommandInASentenceHasTheOptionsThatItIsGiven() {
    CommandLine parser = project.parser();
    assertThat(
            ManualPage.all().stream()
                .flatMap(page -> page.inlineCode().stream())
                .filter(code -> code.matches("assay [a-z].*")))
        .isNotEmpty()
        .allSatisfy(
            code -> {
              String[] words = new ShownCommand(code).arguments();
              assertThat(parser.getSubcommands()).containsKey(words[0]);
              assertThat(parser.getSubcommands().get(words[0]).getCommandSpec().optionsMap())
                  .containsKeys(
                      Stream.concat(Stream.of("--help"), Stream.of(words))
                          .filter(word -> word.matches("--[a-z-]+"))
                          .toArray(String[]::new));
            });
  }

  /**
   * Runs the page's blocks that use the bundled examples. A {@code text} block right after one is
   * an excerpt of its output, with a line "…" for each gap.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "README.md",
        "docs/system-prompt.md",
        "docs/instruction-file.md",
        "docs/repository.md",
        "docs/plugins.md",
        "docs/triggers.md",
        "docs/improve.md",
        "docs/cost.md",
        "docs/gate.md",
        "docs/review.md",
        "docs/install.md",
        "docs/troubleshooting.md",
        "docs/commands.md",
        "docs/suite.md",
        "docs/judge.md",
        "docs/preference.md",
        "docs/reports.md",
        "docs/statistics.md",
        "docs/machines.md"
      })
  void theExamplesPrintWhatThePageShows(String path) throws Exception {
    cloneTheExamples();
    List<FencedCodeBlock> examples =
        new ManualPage(path)
            .blocks().stream()
                .filter(block -> block.getInfo().equals("sh"))
                .filter(block -> block.getLiteral().matches("(?s).*( examples/|assay demo).*"))
                .toList();
    assertThat(examples).isNotEmpty();
    for (FencedCodeBlock block : examples) {
      var printed = new StringBuilder();
      for (ShownCommand command : ShownCommand.in(block)) {
        // The server would run until it is stopped, and scripts/test is what runs this test.
        if (!command.line().matches("(assay serve|scripts/test) .*")) {
          printed.append(command.run(project, ""));
        }
      }
      if (block.getNext() instanceof FencedCodeBlock shown && shown.getInfo().equals("text")) {
        assertThat(oneLine(printed.toString()))
            .containsSubsequence(
                Stream.of(shown.getLiteral().split("(?m)^…$", -1))
                    .map(ManualTest::oneLine)
                    .toList());
      }
    }
  }

  private static String oneLine(String text) {
    return text.strip().replaceAll("\\s+", " ");
  }

  private void cloneTheExamples() throws IOException {
    for (String path : ManualPage.filesUnder("examples", "scripts/install")) {
      Path copy = project.root.resolve(path);
      Files.createDirectories(copy.getParent());
      Files.copy(Outside.HOME.resolve(path), copy, StandardCopyOption.COPY_ATTRIBUTES);
    }
    // The real launcher would build Assay again, which scripts/test does once for the demo.
    assertThat(project.write("assay", "#!/bin/sh\necho assay\n").toFile().setExecutable(true))
        .isTrue();
    project.install(Outside.program("date")).env.put("COLUMNS", "120");
    project.git("init", "-q");
    project.git("add", "-A");
    project.git("commit", "-qm", "First");
  }
}
