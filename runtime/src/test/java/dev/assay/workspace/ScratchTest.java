package dev.assay.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScratchTest {
  private static final String KILLED = "assay-0-12345678901234567890";

  @TempDir Path temp;

  private void write(String path) throws IOException {
    Path file = temp.resolve(path);
    Files.createDirectories(file.getParent());
    Files.createFile(file);
  }

  private void startAndEnd() throws IOException {
    try (var scratch = Scratch.create(List.of(temp), List.of())) {
      assertThat(scratch.newWorkspace().root()).isEmptyDirectory();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "assay.lock", "assay.lock 1/work/a.txt"})
  void whatAKillLeftAtAnyStepIsCleared(String files) throws IOException {
    Files.createDirectory(temp.resolve(KILLED));
    for (String file : files.isEmpty() ? new String[0] : files.split(" ", -1)) {
      write(KILLED + "/" + file);
    }
    startAndEnd();
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void aFolderThatIsNotAssaysStays() throws IOException {
    Files.createDirectory(temp.resolve("assay-2026-12"));
    write(KILLED + "/notes.txt");
    startAndEnd();
    assertThat(Disk.names(temp)).containsExactlyInAnyOrder("assay-2026-12", KILLED);
  }
}
