package dev.assay.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.files.Disk;
import dev.assay.suite.Plugin;
import dev.assay.value.FileTree;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PluginReaderTest {
  @Provide
  Arbitrary<String> keys() {
    return Arbitraries.of(
        "skills",
        "commands",
        "agents",
        "hooks",
        "mcpServers",
        "lspServers",
        "experimental",
        "settings");
  }

  @Provide
  Arbitrary<String> values() {
    Arbitrary<String> plain =
        Arbitraries.of(
            "null",
            "7",
            "''",
            "'.'",
            "'./'",
            "'./..'",
            "'/'",
            "'./\\u0000'",
            "'./a.md'",
            "'./skills//'",
            "{}",
            "[]");
    Arbitrary<String> key =
        Arbitraries.of("Stop", "hooks", "source", "evals", "command", "\\u0000");
    return Arbitraries.recursive(
        () -> plain,
        inner ->
            Arbitraries.oneOf(
                inner.map(value -> "[" + value + "]"),
                key.flatMap(name -> inner.map(value -> "{'" + name + "': " + value + "}"))),
        0,
        3);
  }

  @Property(tries = 150, seed = "1")
  void anyManifestGivesPathsWithinThePluginAndProblemsWithAPlace(
      @ForAll("keys") String key, @ForAll("values") String value) throws IOException {
    Path folder = Files.createTempDirectory("plugin");
    try {
      Files.writeString(folder.resolve("a.md"), "Go.");
      Files.writeString(
          Files.createDirectories(folder.resolve("skills/s")).resolve("SKILL.md"), "Go.");
      Files.writeString(
          Files.createDirectory(folder.resolve(".claude-plugin")).resolve("plugin.json"),
          ("{'name': 'kit', '" + key + "': " + value + "}").replace('\'', '"'));
      var problems = new Problems();

      Optional<Plugin> plugin =
          new GuidanceReader(new Documents(folder, problems)).plugin(folder, null);

      assertThat(plugin.orElseThrow().paths()).allMatch(FileTree::staysInside);
      assertThat(problems.all()).allMatch(problem -> problem.position() != null);
    } finally {
      Disk.remove(folder);
    }
  }
}
