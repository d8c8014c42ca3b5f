package dev.assay.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenFoldersTest {
  @TempDir Path temp;

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          cwd,       /tmp/s/1/workspace/src,                  true,  true
          cwd,       /tmp/s/11/workspace,                     false, false
          fd/4,      /tmp/s/1/workspace/log (deleted),        true,  true
          mountinfo, 9 8 0:3 /s/1/workspace /app rw - tmpfs,  true,  false
          maps,      10-20 rw-s 0 0:3 7 /tmp/s/1/workspace/db, true, false
          """)
  void aProcessHoldsAFolderInSeveralWays(String file, String text, boolean ifNew, boolean ifOld)
      throws IOException {
    Files.createDirectories(temp.resolve("self/fd"));
    Path process = Files.createDirectories(temp.resolve("7/fd")).getParent();
    Files.writeString(process.resolve("mountinfo"), "");
    Files.writeString(process.resolve("maps"), "");
    if (Files.exists(process.resolve(file))) {
      Files.writeString(process.resolve(file), text);
    } else {
      Files.createSymbolicLink(process.resolve(file), Path.of(text));
    }
    try (var processes = new Processes()) {
      var folders = new OpenFolders(processes, temp);
      List<String> names = List.of("s/1/workspace");
      assertThat(folders.mayBeInUse(names, Set.of())).isEqualTo(ifNew);
      assertThat(folders.mayBeInUse(names, folders.running())).isEqualTo(ifOld);
    }
  }

  @Test
  void withoutProcAFolderIsFreeOnlyIfLsofSaysSo() throws Exception {
    boolean hasLsof = Programs.find("lsof", temp, Map.of("PATH", "/usr/sbin:/usr/bin")).isPresent();
    List<String> names = List.of(String.valueOf(temp.getFileName()));
    try (var processes = new Processes()) {
      var folders = new OpenFolders(processes, temp);
      Process holding = new ProcessBuilder("cat").directory(temp.toFile()).start();
      try {
        assertThat(folders.mayBeInUse(names, folders.running())).isTrue();
      } finally {
        holding.getOutputStream().close();
        holding.waitFor();
      }
      assertThat(folders.mayBeInUse(names, folders.running())).isEqualTo(!hasLsof);
    }
  }
}
