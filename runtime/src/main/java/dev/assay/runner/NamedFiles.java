package dev.assay.runner;

import dev.assay.sandbox.Sandbox;
import dev.assay.sandbox.Toolchains;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The user's files that a command and its {@code inputs} name, which a sandbox must show. */
public record NamedFiles(List<String> command, List<String> inputs, Path suiteFolder) {
  private static final Pattern IN_SUITE = Pattern.compile("\\{\\{ *suite *}}([^\\s\"';|&<>(),:]*)");

  /** Reports those that cannot be shown without the cases, the answers or the guidance. */
  public void check(Sandbox sandbox, Problems problems) throws IOException {
    for (Path path : named()) {
      if (givesAway(path, sandbox.hidden())) {
        problems.error(
            null,
            "the agent's command or inputs name "
                + path
                + ", which the sandbox hides with the cases, the answers and the guidance",
            "Name only your program's own files, as in '{{suite}}/agent.py'. Within a skill, keep"
                + " them in its evals folder.");
      }
    }
  }

  /** What the sandbox is to show of them, and of this program, wherever their links lead. */
  public List<Path> shown(Path program) throws IOException {
    var shown = new ArrayList<>(Toolchains.withInterpreter(program));
    for (Path path : named()) {
      shown.addAll(Files.isRegularFile(path) ? Toolchains.withInterpreter(path) : List.of(path));
      shown.add(path.toRealPath());
    }
    return shown;
  }

  private List<Path> named() {
    var named = new LinkedHashSet<Path>();
    for (String argument : command) {
      Matcher place = IN_SUITE.matcher(argument);
      while (place.find()) {
        // A path with spaces is the rest of its argument, and one in a script ends sooner.
        existing(suiteFolder + argument.substring(place.start(1)))
            .findFirst()
            .or(() -> existing(suiteFolder + place.group(1)).findFirst())
            .ifPresent(named::add);
      }
      existing(argument).filter(Files::isRegularFile).forEach(named::add);
    }
    inputs.stream().flatMap(input -> existing(suiteFolder + "/" + input)).forEach(named::add);
    return List.copyOf(named);
  }

  private static Stream<Path> existing(String path) {
    try {
      return Stream.of(Path.of(path).normalize()).filter(Path::isAbsolute).filter(Files::exists);
    } catch (InvalidPathException e) {
      return Stream.empty();
    }
  }

  /**
   * The folders around the suite are hidden as a whole, and may be shown in part. Within a folder
   * that is shown, hidden paths stay covered, but only under their real names.
   */
  private boolean givesAway(Path path, List<Path> hidden) throws IOException {
    Path real = path.toRealPath();
    Path suite = suiteFolder.toRealPath();
    // The folder of a settings file holds other suites too, which this run does not hide by name.
    return real.equals(suite)
        || hidden.stream().anyMatch(folder -> isOfSkillAroundSuite(real, folder, suite))
        || hidden.stream()
            .anyMatch(
                secret ->
                    real.equals(secret)
                        || (real.startsWith(secret) && !suite.startsWith(secret))
                        || (secret.startsWith(real) && !real.equals(path)));
  }

  /** A suite may lie within its skill. All else in that folder is guidance, but for its evals. */
  private static boolean isOfSkillAroundSuite(Path path, Path folder, Path suite) {
    return suite.startsWith(folder)
        && path.startsWith(folder)
        && Files.isRegularFile(folder.resolve("SKILL.md"))
        && !path.startsWith(suite.equals(folder) ? folder.resolve("evals") : suite);
  }
}
