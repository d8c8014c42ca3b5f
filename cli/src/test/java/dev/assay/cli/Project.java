package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.process.Environment;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.process.Programs;
import dev.assay.sandbox.Bubblewrap;
import dev.assay.sandbox.Sandbox;
import dev.assay.secret.KnownSecrets;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** A user's machine in a temporary folder: a project, a home folder, and a bare environment. */
final class Project {
  final Path root;
  final Path home;
  final Path tmp;
  final Path bin;
  final Map<String, String> env = new HashMap<>();
  Clock clock = Clock.systemUTC();
  private final Path outer;
  private String workingFolder = "";

  record Result(int code, String out, String err) {
    JsonNode json() {
      JsonNode json = Json.parseOrMissing(out);
      assertThat(json.isObject()).as("JSON on standard output, not: %s%s", out, err).isTrue();
      return json;
    }

    Result exits(int expected) {
      assertThat(code).as("the exit code, after:%n%s%s", out, err).isEqualTo(expected);
      return this;
    }

    List<JsonNode> attempts() {
      return json().path("attempts").valueStream().toList();
    }

    /** The text at a pointer in each attempt. */
    List<String> each(String pointer) {
      return attempts().stream().map(attempt -> attempt.at(pointer).asText()).toList();
    }

    String at(String pointer) {
      return json().at(pointer).asText();
    }

    /** A file of the attempt at an index. */
    String file(int index, String name) {
      return read(Path.of(each("/path").get(index), name));
    }

    JsonNode record(int index) {
      return Json.parseOrMissing(file(index, "attempt.json"));
    }
  }

  Project(Path temp) {
    try {
      outer = temp.toRealPath();
      root = Files.createDirectories(outer.resolve("project"));
      home = Files.createDirectories(outer.resolve("home"));
      tmp = Files.createDirectories(outer.resolve("tmp"));
      bin = Files.createDirectories(outer.resolve("bin"));
      for (String tool :
          List.of(
              "sh", "bash", "cat", "ls", "find", "sleep", "sort", "grep", "mkdir", "rm", "ln",
              "chmod", "wc", "tr", "yes", "mkfifo", "env", "head", "sed", "dirname", "cp", "mktemp",
              "tee", "awk")) {
        Files.createSymbolicLink(bin.resolve(tool), Outside.program(tool));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // The PATH has nothing else, so that no agent that the machine has installed can be found.
    env.putAll(
        Map.of(
            "HOME",
            home.toString(),
            "TMPDIR",
            tmp.toString(),
            "PATH",
            bin.toString(),
            "LC_ALL",
            "C.UTF-8"));
  }

  /** Gives the machine a working bubblewrap. */
  void sandbox() {
    install(Outside.program("bwrap"));
    try (var processes = new Processes()) {
      Sandbox found =
          Bubblewrap.find(processes, new Environment(env, new KnownSecrets(env)), List.of());
      Outside.require(!(found instanceof Sandbox.Absent), found.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Project install(Path program) {
    try {
      Files.deleteIfExists(bin.resolve(program.getFileName()));
      Files.createSymbolicLink(bin.resolve(program.getFileName()), program);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void git(String... arguments) throws IOException {
    install(Outside.program("git"));
    try (var processes = new Processes()) {
      Processes.Answer answer =
          processes.ask(
              new Launch(
                  Stream.concat(
                          Stream.of(
                              bin.resolve("git").toString(),
                              "-c",
                              "user.name=test",
                              "-c",
                              "user.email=test@example.com"),
                          Arrays.stream(arguments))
                      .toList(),
                  root,
                  env));
      assertThat(answer.succeeded()).as(answer.errors()).isTrue();
    }
  }

  Path write(String path, String text) {
    try {
      Path file = root.resolve(path).normalize();
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a suite whose agent is this shell script. */
  void suite(String script, String rest) {
    write("agent.sh", script);
    write(
        "assay.yaml",
        "agent: {type: command, command: [sh, '{{suite}}/agent.sh', '{{suite}}']}\n" + rest);
  }

  void skill(String folder, String extraFrontMatter, String body) {
    write(
        folder + "/SKILL.md",
        "---\nname: "
            + root.resolve(folder).getFileName()
            + "\ndescription: Greets people like a sailor.\n"
            + extraFrontMatter
            + "---\n"
            + body
            + "\n");
  }

  /** Has the later commands in this JVM start in a folder of the project. */
  Project from(String folder) {
    workingFolder = folder;
    return this;
  }

  Result assay(String... arguments) {
    return execute(null, arguments);
  }

  Result json(String... arguments) {
    return assay(
        Stream.concat(Arrays.stream(arguments), Stream.of("--format", "json"))
            .toArray(String[]::new));
  }

  /** Runs as if at a terminal, where the user types this. */
  Result typing(String input, String... arguments) {
    return execute(input, arguments);
  }

  private Result execute(String input, String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int code = execute(input, out, err, () -> false, arguments);
    return new Result(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  int execute(
      String input,
      OutputStream out,
      OutputStream err,
      BooleanSupplier interrupted,
      String... arguments) {
    return AssayCommand.execute(invocation(input, out, err, interrupted), arguments);
  }

  /** The parser of these arguments, or of every command if there are none. */
  CommandLine parser(String... arguments) {
    OutputStream nowhere = OutputStream.nullOutputStream();
    return AssayCommand.parser(invocation(null, nowhere, nowhere, () -> false), arguments);
  }

  private Invocation invocation(
      String input, OutputStream out, OutputStream err, BooleanSupplier interrupted) {
    var terminal =
        new Terminal(
            new ByteArrayInputStream(requireNonNullElse(input, "").getBytes(UTF_8)),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            new Terminal.Attached(input != null, false, false, 0),
            env);
    return new Invocation(
        terminal, Map.copyOf(env), root.resolve(workingFolder), clock, interrupted);
  }

  /** Starts Assay in a process of its own. */
  Process start(List<String> javaOptions, String... arguments) throws IOException {
    return launch(Stream.concat(java(javaOptions).stream(), Arrays.stream(arguments)).toList());
  }

  /** Puts Assay on the PATH, for scripts that call it. */
  Path installAssay() {
    Path assay = write("../bin/assay", "#!/bin/sh\nexec " + shellCommand() + " \"$@\"\n");
    assertThat(assay.toFile().setExecutable(true)).isTrue();
    return assay;
  }

  /**
   * Runs a script in which it may mount disks, and gives its output. Each `assay` prints its exit
   * code.
   */
  String mounting(String script) throws IOException, InterruptedException {
    String unshare = Outside.program("unshare").toString();
    install(Outside.program("mount"));
    Outside.require(
        new ProcessBuilder(unshare, "-rm", "mount", "-t", "tmpfs", "none", home.toString())
                .start()
                .waitFor()
            == 0,
        "this machine allows no mount namespace");
    String assay = "assay() { " + shellCommand() + " \"$@\"; echo \"exit $?\"; }; ";
    launch(List.of(unshare, "-rm", "sh", "-c", assay + script)).waitFor();
    return output();
  }

  /** What the last process that was started has printed. */
  String output() {
    return read(outer.resolve("output"));
  }

  static List<String> java(List<String> javaOptions) {
    Slow.Guard.require("a second JVM");
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(javaOptions);
    command.add(Main.class.getName());
    return command;
  }

  static String shellCommand() {
    return java(List.of()).stream().map(Programs::quoted).collect(joining(" "));
  }

  Process launch(List<String> command) throws IOException {
    var builder =
        new ProcessBuilder(command)
            .directory(root.toFile())
            .redirectErrorStream(true)
            .redirectOutput(outer.resolve("output").toFile());
    builder.environment().clear();
    builder.environment().putAll(env);
    return builder.start();
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The content of every file under a folder. */
  static Map<Path, String> contents(Path folder) {
    try (Stream<Path> walk = Files.walk(folder)) {
      return walk.filter(Files::isRegularFile)
          .collect(Collectors.toMap(path -> path, Project::read));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for something that another process does. */
  static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline).as("time past the deadline").isNegative();
      java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
    }
  }

  /** A process that has ended has no command, even before it is reaped. */
  static boolean isGone(String pid) {
    return ProcessHandle.of(Long.parseLong(pid.strip()))
        .flatMap(handle -> handle.info().command())
        .isEmpty();
  }
}
