package dev.assay.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.files.Disk;
import dev.assay.process.Environment;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.secret.KnownSecrets;
import dev.assay.testing.Outside;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** A folder has changed just if it differs from a checkout of the ref. */
class ChangedPathsTest {
  private static final List<String> FILES =
      List.of("a/x.md", "a/ü b.txt", "a/in/y.bat", "b/x.md", "shared/z.md", "c/new.md");
  private static final List<String> FOLDERS = List.of("a", "b", "c");

  @Property(tries = 12, seed = "19")
  void itAgreesWithACheckout(@ForAll @Size(max = 3) List<@IntRange(max = 23) Integer> edits)
      throws IOException {
    Path temp = Files.createTempDirectory("changed").toRealPath();
    Path root = temp.resolve("root");
    Path git = Outside.program("git");
    Map<String, String> env = Map.of("PATH", Disk.parent(git).toString(), "HOME", temp.toString());
    try (var processes = new Processes()) {
      for (String file : FILES.subList(0, 5)) {
        write(root.resolve(file), file.endsWith(".bat") ? "one\r\n" : "one\n");
      }
      write(root.resolve(".gitattributes"), "*.bat eol=crlf\n");
      Files.createSymbolicLink(root.resolve("b/link"), Path.of("../shared"));
      String commit =
          "git init -q && git add -A && git -c user.name=t -c user.email=t commit -qm t";
      assertThat(processes.ask(new Launch(List.of("/bin/sh", "-c", commit), root, env)).succeeded())
          .isTrue();
      List<Map<String, String>> before = FOLDERS.stream().map(f -> seen(root.resolve(f))).toList();
      for (int edit : edits) {
        edit(root.resolve(FILES.get(edit / 4)), edit % 4);
      }
      var groups = new TreeMap<String, List<ChangedPaths.Compared>>();
      FOLDERS.forEach(
          name ->
              groups.put(name, List.of(new ChangedPaths.Compared(root.resolve(name), _ -> false))));
      var checkout =
          new CheckoutAtRef(
              new Git(processes, new Environment(env, new KnownSecrets(env))), root, "HEAD", temp);
      assertThat(ChangedPaths.among(checkout, groups))
          .containsExactlyInAnyOrderElementsOf(
              FOLDERS.stream()
                  .filter(f -> !seen(root.resolve(f)).equals(before.get(FOLDERS.indexOf(f))))
                  .toList());
    } finally {
      Disk.remove(temp);
    }
  }

  private static void edit(Path file, int kind) throws IOException {
    switch (kind) {
      case 0 -> write(file, "one\n");
      case 1 -> write(file, "one\r\n");
      case 2 -> Files.deleteIfExists(file);
      default -> assertThat(file.toFile().setExecutable(true)).isEqualTo(Files.exists(file));
    }
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(Disk.parent(file));
    Files.writeString(file, text);
  }

  /** What an agent would find in a folder, apart from line endings that git converts. */
  private static Map<String, String> seen(Path folder) {
    var seen = new TreeMap<String, String>();
    try (Stream<Path> paths =
        Files.exists(folder) ? Files.walk(folder, FileVisitOption.FOLLOW_LINKS) : Stream.empty()) {
      for (Path path : paths.toList()) {
        String text = Files.isDirectory(path) ? "" : Files.readString(path);
        seen.put(
            path.toString(),
            Files.isExecutable(path)
                + (path.toString().endsWith(".bat") ? text.replace("\r", "") : text));
      }
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    return seen;
  }
}
