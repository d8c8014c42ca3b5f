package dev.assay.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserFilesTest {
  private static final byte[] NEW = "The new guidance, which is longer.\r\n".getBytes(UTF_8);

  @TempDir Path folder;

  private Map<String, String> contents() throws IOException {
    var all = new TreeMap<String, String>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList()) {
        all.put(
            folder.relativize(path).toString(),
            Files.isDirectory(path) ? "a folder" : Files.readString(path));
      }
    }
    return all;
  }

  @Test
  void aWriteThatFailsAtAnyByteLeavesEveryFileAsItWas() throws IOException {
    Files.writeString(folder.resolve("SKILL.md"), "old");
    Files.writeString(folder.resolve("notes.md"), "old notes");
    Map<String, String> before = contents();
    List<String> names = List.of("notes.md", "new/deep/more.md", "SKILL.md");

    for (int room = 0; room < names.size() * NEW.length; room++) {
      var left = new AtomicInteger(room);
      try (var files = new UserFiles()) {
        assertThatThrownBy(
                () -> {
                  for (String name : names) {
                    files.write(
                        folder.resolve(name),
                        out -> {
                          for (byte b : NEW) {
                            if (left.getAndDecrement() == 0) {
                              throw new IOException("No space left on device");
                            }
                            out.write(b);
                          }
                        });
                  }
                  files.commit();
                })
            .hasMessage("No space left on device");
        // A kill at this byte would leave this.
        assertThat(contents()).containsAllEntriesOf(before);
      }
      assertThat(contents()).isEqualTo(before);
    }
  }

  @Test
  void ifOneFileCannotBePutInPlaceTheOthersAreTakenBack() throws IOException {
    Files.writeString(folder.resolve("first.md"), "old");
    try (var files = new UserFiles()) {
      for (String name : List.of("first.md", "second.md", "third.md")) {
        files.write(folder.resolve(name), out -> out.write(NEW));
      }
      Files.createDirectories(folder.resolve("third.md/in-the-way"));
      assertThatThrownBy(files::commit).isInstanceOf(IOException.class);
    }
    assertThat(contents())
        .containsOnlyKeys("", "first.md", "third.md", "third.md/in-the-way")
        .containsEntry("first.md", "old");
  }

  @Test
  void aFileKeepsItsModeAndNoBackupIsOverwritten() throws IOException {
    Path script = Files.writeString(folder.resolve("run.sh"), "old");
    Files.writeString(folder.resolve("run.sh.bak"), "older");
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-x---"));
    try (var files = new UserFiles()) {
      files.write(script, out -> out.write('n'));
      files.setAside(script);
      files.commit();
    }
    assertThat(contents())
        .isEqualTo(
            Map.of("", "a folder", "run.sh", "n", "run.sh.bak", "older", "run.sh.bak.bak", "old"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(script)))
        .isEqualTo("rwxr-x---");
  }
}
