package dev.assay.load;

import static java.util.Objects.requireNonNull;

import dev.assay.suite.Prompt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows the {@code @path} imports of an instruction file, as far as its repository reaches. */
final class Imports {
  private static final Pattern CODE = Pattern.compile("(?ms)^\\h*+```.*?^\\h*+```|`[^`\\n]++`");
  private static final Pattern IMPORT =
      Pattern.compile("(?<!\\S)@([\\p{L}\\p{N}_./-]*[\\p{L}\\p{N}_])");

  private final Path boundary;
  private final Documents documents;
  private final Set<Path> seen = new HashSet<>();
  private final List<Prompt.Import> found = new ArrayList<>();

  private Imports(Path boundary, Documents documents) {
    this.boundary = boundary;
    this.documents = documents;
  }

  static List<Prompt.Import> of(String text, Path file, Documents documents) {
    try {
      Path folder = requireNonNull(file.getParent()).toRealPath();
      var imports =
          new Imports(
              Stream.iterate(folder, Objects::nonNull, Path::getParent)
                  .filter(one -> Files.exists(one.resolve(".git")))
                  .findFirst()
                  .orElse(folder),
              documents);
      imports.seen.add(file.toRealPath());
      imports.follow(text, folder);
      return imports.found;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The paths that a file's text imports, whether they are there or not. */
  static List<Path> named(String text, Path file) throws IOException {
    Path folder = requireNonNull(file.getParent()).toRealPath();
    return IMPORT
        .matcher(CODE.matcher(text).replaceAll(""))
        .results()
        .map(named -> folder.resolve(named.group(1)).normalize())
        .toList();
  }

  private void follow(String text, Path folder) throws IOException {
    for (Matcher named = IMPORT.matcher(CODE.matcher(text).replaceAll("")); named.find(); ) {
      Path file = folder.resolve(named.group(1));
      if (!Files.isRegularFile(file)) {
        continue;
      }
      Path real = file.toRealPath();
      if (!real.startsWith(boundary)
          || SharedFiles.NEVER.matcher(boundary.relativize(real).toString()).matches()) {
        documents
            .problems()
            .warn(
                null,
                "the import " + named.group() + " is not delivered",
                "It is hidden, under evals/, or outside the repository.");
      } else if (seen.add(real)) {
        String content = documents.text(real).orElse("");
        found.add(new Prompt.Import(named.group(1), real.toString(), content));
        follow(real.toString().endsWith(".md") ? content : "", requireNonNull(real.getParent()));
      }
    }
  }
}
