package dev.assay.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import dev.assay.attempt.Observation;
import dev.assay.attempt.ProcessStatus;
import dev.assay.masking.MaskedFolder;
import dev.assay.process.Environment;
import dev.assay.process.Exchange;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.process.Programs;
import dev.assay.sandbox.Sandbox;
import dev.assay.secret.Secrets;
import dev.assay.suite.Probe;
import dev.assay.value.Digest;
import dev.assay.value.Glob;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import dev.assay.workspace.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs one probe, confined, since it executes what the agent wrote. */
public record Prober(
    Processes processes, Environment environment, Sandbox sandbox, BooleanSupplier cancelled) {
  static final int SUMMARY_CHARS = 400;
  private static final int MOST_KEPT = 100;
  private static final long LITTLE_ROOM = 256L << 20;
  private static final Pattern NO_ROOM =
      Pattern.compile("(?i)no space left on device|disk quota exceeded");
  private static final Pattern FIRST_WORD =
      Pattern.compile("\\s*([A-Za-z][\\w.+-]*)(?:\\h+(?![\\h(])|$)");
  private static final Pattern SHELL_WORD =
      Pattern.compile(
          "if|for|while|until|case|cd|set|unset|export|readonly|exit|exec|eval|test|echo|printf|pwd|true|false|read|type|command|trap|umask|ulimit|wait|kill|shift|hash|alias|source|time|function");

  /**
   * Reports a probe whose program is not on the PATH. One with a path may come from the workspace.
   */
  public void check(Probe probe, Problems problems) {
    environment.require(probe.launch().env().values(), problems);
    List<String> command = probe.launch().command();
    String program =
        Programs.isShell(command) ? firstProgram(command.getLast()) : command.getFirst();
    if (!program.contains("/")
        && !probe.launch().env().containsKey("PATH")
        && Programs.find(program, Path.of("/"), environment.basicAnd(_ -> false)).isEmpty()) {
      problems.error(
          null,
          "the probe "
              + probe.id()
              + " needs "
              + Words.quote(program)
              + ", which is not on the PATH",
          "Install it, or select other cases.");
    }
  }

  /** The program that a shell line starts with, or else the shell. */
  private static String firstProgram(String line) {
    Matcher first = FIRST_WORD.matcher(line);
    return first.lookingAt()
            && !line.contains("||")
            && !SHELL_WORD.matcher(first.group(1)).matches()
        ? first.group(1)
        : "/bin/sh";
  }

  /** Leaves the probe's streams and kept files in a folder. */
  public Observation.Probed run(
      Probe probe, Digest definition, Workspace copy, EvidenceFile evidence, MaskedFolder folder)
      throws IOException {
    Probe.Run run = probe.launch();
    Map<String, String> variables = environment.basicAnd(_ -> false);
    variables.put("HOME", Files.createDirectories(copy.temp().resolve("home")).toString());
    variables.put("TMPDIR", sandbox instanceof Sandbox.Absent ? copy.temp().toString() : "/tmp");
    variables.putAll(environment.expand(run.env()));
    variables.put(Probe.EVIDENCE, evidence.path().toString());
    var out = new ByteArrayOutputStream();
    var errors = new ByteArrayOutputStream();
    long started = System.nanoTime();
    Optional<Path> program = Programs.find(run.command().getFirst(), copy.root(), variables);
    ProcessStatus status =
        new ProcessStatus(
            ProcessStatus.End.NOT_STARTED,
            null,
            "there is no executable " + run.command().getFirst());
    if (program.isPresent()) {
      var launch =
          new Launch(
              Stream.concat(Stream.of(program.get().toString()), run.command().stream().skip(1))
                  .toList(),
              copy.root(),
              variables);
      status =
          processes.run(
              sandbox.wrap(
                  launch,
                  new Sandbox.Exposure(
                      List.of(), List.of(copy.root(), copy.temp()), run.network())),
              new Exchange("", true, run.timeout(), out, errors, null, cancelled));
    }
    Duration duration =
        Duration.ofNanos(System.nanoTime() - started).truncatedTo(ChronoUnit.MILLIS);
    Secrets secrets = folder.secrets();
    String output = secrets.mask(out.toString(UTF_8));
    String complaints = secrets.mask(errors.toString(UTF_8));
    folder.write("stdout", output.getBytes(UTF_8));
    folder.write("stderr", complaints.getBytes(UTF_8));
    if (status.equals(ProcessStatus.exited(1)) && complaints.startsWith("bwrap: ")) {
      status = new ProcessStatus(ProcessStatus.End.NOT_STARTED, null, "the sandbox refused");
    }
    if (!status.equals(ProcessStatus.exited(0)) && ranOutOfRoom(copy, output, complaints)) {
      status = ProcessStatus.of(ProcessStatus.End.DISK_FULL);
    }
    String said =
        Stream.of(output, complaints)
            .map(Prober::gist)
            .filter(text -> !text.isEmpty())
            .map(text -> ": " + text)
            .collect(joining());
    String ending = "`" + Programs.describe(run.command()) + "` " + status.describe();
    ProbeOutput printed =
        probe.isGrader() || evidence.wasRead()
            ? ProbeOutput.ofGrader(run.scored(), status, output, complaints, ending + said)
            : ProbeOutput.ofCommand(output);
    return new Observation.Probed(
        probe.id(),
        definition,
        status,
        duration,
        ending + (status.equals(ProcessStatus.exited(0)) ? "" : said),
        printed.verdicts(),
        keep(probe, copy.root(), folder),
        printed.degrees(),
        printed.own() == null ? null : printed.own().verdict(),
        printed.own() == null ? null : printed.own().degree(),
        null);
  }

  /**
   * A probe may clear up as it fails, and the sandbox has a temporary folder of its own. But a test
   * may also just speak of a full disk, so the words count only as its last, or if room is short.
   */
  private static boolean ranOutOfRoom(Workspace copy, String output, String complaints) {
    String last = complaints.strip();
    return copy.diskIsFull()
        || NO_ROOM
            .matcher(
                copy.root().toFile().getUsableSpace() < LITTLE_ROOM
                    ? output + complaints
                    : last.substring(last.lastIndexOf('\n') + 1))
            .find();
  }

  private static List<String> keep(Probe probe, Path root, MaskedFolder folder) throws IOException {
    Probe.Run run = probe.launch();
    if (run.keep().isEmpty() || !Files.isDirectory(root, NOFOLLOW_LINKS)) {
      return List.of();
    }
    Predicate<String> wanted = Glob.anyOf(run.keep());
    var kept = new ArrayList<String>();
    try (Stream<Path> files =
        Files.find(
            root,
            50,
            (path, attributes) ->
                attributes.isRegularFile()
                    && attributes.size() <= ProcessStatus.MOST_OUTPUT
                    && wanted.test(root.relativize(path).toString()))) {
      for (Path file : files.sorted().limit(MOST_KEPT).toList()) {
        String name = "files/" + root.relativize(file);
        folder.write(name, Files.readAllBytes(file));
        kept.add(probe.id() + "/" + folder.secrets().mask(name));
      }
    }
    return kept;
  }

  /** A cause stands at the start or the end of the output, and never among a stack's frames. */
  private static String gist(String output) {
    String text =
        output
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("at "))
            .collect(joining(" "));
    return text.length() <= SUMMARY_CHARS
        ? text
        : Words.head(text, SUMMARY_CHARS / 2) + " … " + Words.tail(text, SUMMARY_CHARS / 2);
  }
}
