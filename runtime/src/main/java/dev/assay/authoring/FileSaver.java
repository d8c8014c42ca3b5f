package dev.assay.authoring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import dev.assay.api.Approvals;
import dev.assay.api.Assay;
import dev.assay.api.Question;
import dev.assay.files.Disk;
import dev.assay.files.UserFiles;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes files into the user's project, all or none. What stood there is kept, with .bak added.
 * Each method takes advice on what to do next, and gives the files that were saved.
 *
 * @param retired other files that are put aside if these are saved
 */
record FileSaver(Assay assay, List<Path> retired) {
  /** Saves once the user has agreed. */
  List<Path> offer(Map<Path, String> files, String next) {
    return mayWrite(assay.approvals(), "Save " + names(files) + "?")
        ? save(files, next)
        : List.of();
  }

  /** Asks before writing. Throws if nobody can be asked, and the user did not agree beforehand. */
  static boolean mayWrite(Approvals approvals, String question) {
    if (!approvals.assumeYes() && !approvals.canAsk()) {
      throw new ProblemException(
          "nothing was saved, since nobody could be asked",
          "Run it again with --yes; a draft is not paid for twice.");
    }
    return approvals.confirm(Question.Kind.EDIT, question, true);
  }

  List<Path> save(Map<Path, String> files, String next) {
    if (files.isEmpty()) {
      return List.of();
    }
    var kept = new ArrayList<Path>();
    try (var change = new UserFiles()) {
      for (Map.Entry<Path, String> file : files.entrySet()) {
        String old =
            Files.isRegularFile(file.getKey()) ? Files.readString(file.getKey(), ISO_8859_1) : "";
        change.write(
            file.getKey(), out -> out.write(LineEnds.like(old, file.getValue()).getBytes(UTF_8)));
      }
      Stream.concat(retired.stream(), files.keySet().stream())
          .distinct()
          .filter(file -> Files.exists(file, NOFOLLOW_LINKS))
          .forEach(file -> kept.add(change.setAside(file)));
      change.commit();
    } catch (IOException e) {
      throw notSaved(e);
    }

    kept.forEach(
        file -> assay.listener().message("The earlier file is now " + assay.settings().name(file)));
    assay.listener().message("Saved " + names(files) + ".");
    assay.listener().message(next);
    return List.copyOf(files.keySet());
  }

  static ProblemException notSaved(IOException e) {
    return new ProblemException(
        "nothing was saved, and your files are as they were: " + Disk.describe(e),
        "Run it again; a draft is not paid for twice.");
  }

  private String names(Map<Path, String> files) {
    return files.keySet().stream().map(assay.settings()::name).collect(joining(" and "));
  }
}
