package dev.assay.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import dev.assay.author.LineEnds;
import dev.assay.format.Records;
import dev.assay.load.Documents;
import dev.assay.report.Printable;
import dev.assay.store.UserFiles;
import dev.assay.value.Json;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes files into the user's project, once they have agreed. What stood there is kept, with .bak
 * added.
 */
final class Saving {
  private final Surroundings around;
  private final CommonOptions options;
  private final boolean yes;
  private final Set<Path> retired = new LinkedHashSet<>();

  Saving(Surroundings around, CommonOptions options, boolean yes) {
    this.around = around;
    this.options = options;
    this.yes = yes;
  }

  /** Has a file put aside if the others are saved. */
  void retire(Path file) {
    retired.add(file);
  }

  int offer(Map<Path, String> files, String next) throws IOException {
    Terminal terminal = around.terminal();
    var documents = new Documents(around.workingFolder(), new Problems());
    String names =
        Printable.line(files.keySet().stream().map(documents::name).collect(joining(" and ")));
    if (!files.isEmpty() && !yes && !terminal.interactive()) {
      throw new ProblemException(
          "nothing was saved, since nobody could be asked",
          "Run it again with --yes; a draft is not paid for twice.");
    }
    if (files.isEmpty()
        || (!yes && !terminal.confirm("Save " + names + "?", around.interrupted()))) {
      return conclude(List.of());
    }
    retired.addAll(files.keySet());
    var kept = new ArrayList<Path>();
    try (var change = new UserFiles()) {
      for (Map.Entry<Path, String> file : files.entrySet()) {
        String old =
            Files.isRegularFile(file.getKey()) ? Files.readString(file.getKey(), ISO_8859_1) : "";
        change.write(
            file.getKey(), out -> out.write(LineEnds.like(old, file.getValue()).getBytes(UTF_8)));
      }
      retired.stream()
          .filter(file -> Files.exists(file, NOFOLLOW_LINKS))
          .forEach(file -> kept.add(change.setAside(file)));
      change.commit();
    } catch (IOException e) {
      throw new ProblemException(
          "nothing was saved, and your files are as they were: " + Assay.describe(e),
          "Run it again; a draft is not paid for twice.");
    }
    kept.forEach(
        file -> terminal.tell(Printable.line("The earlier file is now " + documents.name(file))));
    terminal.tell("Saved " + names + ".\n" + Printable.line(next));
    return conclude(List.copyOf(files.keySet()));
  }

  int conclude(List<Path> saved) {
    options.print(
        around,
        () ->
            Json.object()
                .put("format", 1)
                .set("saved", Records.tree(saved.stream().map(Path::toString).toList())),
        () -> saved.isEmpty() ? "Nothing was saved.\n" : "");
    return Exit.PASSED;
  }
}
