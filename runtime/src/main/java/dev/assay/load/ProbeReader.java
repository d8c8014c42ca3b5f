package dev.assay.load;

import static java.util.Objects.requireNonNull;

import dev.assay.suite.Probe;
import dev.assay.suite.Vars;
import dev.assay.value.FileTree;
import dev.assay.value.Fingerprint;
import dev.assay.value.Problems;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads probes. */
final class ProbeReader {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private ProbeReader() {}

  /** A list of arguments, or a line for the shell. */
  static List<String> command(Value value) {
    if (value.isList() && value.items().isEmpty()) {
      value.error("the command is empty", null);
    }
    return value.isList()
        ? AgentReader.arguments(value)
        : value.words().map(line -> List.of("/bin/sh", "-c", line)).orElse(List.of());
  }

  static Optional<Probe> probe(Value probe, Vars vars) {
    if (!probe.mapping(
        "a probe",
        List.of(
            "id",
            "run",
            "files",
            "needs",
            "timeout",
            "network",
            "env",
            "keep",
            "results",
            "scored",
            "threshold",
            "weight",
            "required"))) {
      return Optional.empty();
    }
    Value run = probe.required("run", "this probe", "For example: run: [npm, test]");
    List<String> command =
        run.present() ? command(run).stream().map(vars::fill).toList() : List.of();
    if (command.stream().anyMatch(argument -> argument.contains("{{suite}}"))) {
      run.error(
          "a probe cannot reach the suite's folder",
          "Put what it needs in a folder, and name that under `files`.");
    }
    String id =
        probe
            .get("id")
            .text()
            .orElse("probe-" + Fingerprint.of("command", command).hex().substring(0, 6));
    if (!id.matches("\\w[\\w-]{0,79}")) {
      probe.get("id").error("a probe's id may have only letters, digits, - and _", null);
    }
    Optional<Path> folder = probe.get("files").secretFolder();
    var launch =
        new Probe.Run(
            command,
            folder
                .map(
                    found ->
                        AnswerFolders.tree(probe.get("files"), files(probe.get("files"), found)))
                .orElse(FileTree.EMPTY),
            probe.get("timeout").duration().orElse(TIMEOUT),
            probe.get("network").flag().orElse(false),
            AgentReader.env(probe.get("env"), probe.get("env").textMap()),
            CommonValues.globs(probe.get("keep")),
            probe.get("scored").flag().orElse(false));
    var read =
        new Probe(
            id,
            launch,
            probe.get("needs").texts(),
            probe.get("results").texts(),
            probe.get("weight").number(0, 1_000_000).orElse(1.0),
            probe.get("required").flag().orElse(false),
            folder.map(Path::toString).orElse(null),
            probe.get("threshold").number(0, 1).orElse(null),
            readsEvidence(probe, launch, folder));
    return Optional.of(read).filter(_ -> !command.isEmpty());
  }

  /** The files of a probe's folder, by the paths that they get in the workspace. */
  private static Map<String, Path> files(Value where, Path folder) {
    var files = new TreeMap<String, Path>();
    AnswerFolders.files(where, folder)
        .forEach(
            (path, file) ->
                files.put(
                    path.replaceFirst("(?<=[^/])" + Pattern.quote(Probe.HIDDEN) + "$", ""), file));
    return files;
  }

  /** Whether the command names the variable, or one of the probe's files that it names does. */
  private static boolean readsEvidence(Value probe, Probe.Run launch, Optional<Path> folder) {
    String command = String.join(" ", launch.command());
    List<String> words =
        Stream.concat(
                launch.command().stream(), Arrays.stream(command.split("[\\s'\";&|()<>]+", -1)))
            .toList();
    return command.contains(Probe.EVIDENCE)
        || launch.files().files().keySet().stream()
            .filter(name -> words.contains(name) || words.contains("./" + name))
            .flatMap(
                name ->
                    new Documents(probe.folder(), new Problems())
                            .text(
                                requireNonNull(
                                    files(probe.get("files"), folder.orElseThrow()).get(name)))
                            .stream())
            .anyMatch(text -> text.contains(Probe.EVIDENCE));
  }

  /** Puts each probe after those that it needs, and drops, with an error, any that cannot be. */
  static List<Probe> ordered(List<Probe> probes, Value where) {
    var ordered = new LinkedHashMap<String, Probe>();
    for (int pass = 0; pass < probes.size(); pass++) {
      for (Probe probe : probes) {
        if (ordered.keySet().containsAll(probe.needs())) {
          ordered.putIfAbsent(probe.id(), probe);
        }
      }
    }
    List<String> ids = probes.stream().map(Probe::id).toList();
    for (Probe probe : probes) {
      probe.needs().stream()
          .filter(need -> !ordered.containsKey(need))
          .forEach(
              need ->
                  where.error(
                      "the probe "
                          + probe.id()
                          + " needs "
                          + Words.quote(need)
                          + (ids.contains(need)
                              ? ", which can never run before it"
                              : ", and there is no such probe"),
                      ids.contains(need)
                          ? "Look for a circle of needs."
                          : Suggestions.hint(need, ids)));
    }
    return List.copyOf(ordered.values());
  }
}
