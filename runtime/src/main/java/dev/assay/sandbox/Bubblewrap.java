package dev.assay.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.assay.process.Environment;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.process.Programs;
import dev.assay.process.RecentAnswers;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Confines a program with bubblewrap: the system is read-only, and the user's own folders are not
 * there.
 *
 * <p>It is not started with {@code --die-with-parent}, which follows a thread and not a process.
 * Ending its process group ends all that is in it.
 */
public final class Bubblewrap implements Sandbox {
  /**
   * Locks and files that are being written. They must be shared, and covering one that is gone by
   * then would create it in the user's folder.
   */
  private static final Pattern PASSING =
      Pattern.compile("\\.lock|\\.tmp|^\\.auth-|-(?:wal|shm|journal)$");

  /** Hidden, but writable in a copy that is thrown away, since programs expect to write there. */
  private final List<Path> scratch;

  private final List<Path> secret;
  private final Path program;
  private final boolean root;
  private final Map<String, List<Path>> tools = new ConcurrentHashMap<>();

  private record Mount(Path path, List<String> arguments) {}

  private Bubblewrap(Path program, List<Path> scratch, List<Path> secret) throws IOException {
    this.program = program;
    this.scratch = real(scratch);
    this.secret = real(secret);
    root = Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
  }

  /**
   * Bubblewrap, if it works here.
   *
   * @param secret the files and folders to hide besides the home and temporary folders
   */
  public static Sandbox find(Processes processes, Environment environment, List<Path> secret)
      throws IOException {
    return find(processes, environment, secret, new RecentAnswers());
  }

  /** The same, without a trial if one has just been made. */
  public static Sandbox find(
      Processes processes, Environment environment, List<Path> secret, RecentAnswers answers)
      throws IOException {
    Map<String, String> variables = environment.basicAnd(_ -> false);
    Optional<Path> program = Programs.find("bwrap", Path.of("/"), variables);
    if (program.isEmpty()) {
      return new Absent("bubblewrap is not installed", SandboxCure.find(environment, ""));
    }
    List<Path> scratch =
        Stream.of(
                Stream.of("/tmp", "/var/tmp", "/run", System.getProperty("user.home")),
                environment.get("TMPDIR").stream(),
                environment.get("HOME").stream())
            .flatMap(paths -> paths)
            .map(Path::of)
            .filter(Path::isAbsolute)
            .toList();
    var sandbox = new Bubblewrap(program.get(), scratch, secret);
    Launch launch =
        sandbox.wrap(
            new Launch(List.of("/bin/sh", "-c", ":"), Path.of("/"), variables),
            new Exposure(List.of(), List.of(), false));
    Processes.Answer trial =
        answers.once(Processes.Answer.class, List.of(program.get()), () -> processes.ask(launch));
    return trial.succeeded()
        ? sandbox
        : new Absent(
            "bubblewrap does not work here (" + Words.excerpt(trial.errors(), 160) + ")",
            SandboxCure.find(environment, trial.errors()));
  }

  @Override
  public String name() {
    return "bubblewrap";
  }

  @Override
  public List<Path> hidden() {
    return secret;
  }

  @Override
  public Launch wrap(Launch launch, Exposure exposure) throws IOException {
    var command =
        new ArrayList<>(
            List.of(program.toString(), "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"));
    // Without this one, root cannot start a sandbox inside ours, and Codex's commands fail in
    // silence.
    if (root) {
      command.addAll(List.of("--cap-add", "CAP_SETFCAP"));
    }
    if (!exposure.network()) {
      command.add("--unshare-net");
    }
    command.addAll(List.of("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"));
    // Deeper mounts go on top of those that hold them. At one path, hiding comes last and wins.
    mounts(launch, exposure).stream()
        .sorted(Comparator.comparingInt(mount -> mount.path.getNameCount()))
        .forEach(mount -> command.addAll(mount.arguments));
    secret.stream()
        .filter(path -> Files.isDirectory(path) && !scratch.contains(path))
        .forEach(path -> command.addAll(List.of("--remount-ro", path.toString())));
    command.addAll(List.of("--chdir", launch.folder().toString(), "--"));
    command.addAll(launch.command());
    return new Launch(command, launch.folder(), launch.environment());
  }

  private List<Mount> mounts(Launch launch, Exposure exposure) throws IOException {
    var readable =
        new LinkedHashSet<>(
            tools.computeIfAbsent(
                launch.environment().getOrDefault("PATH", ""),
                path -> Toolchains.onPath(path, this::isHidden)));
    Path started = Path.of(launch.command().getFirst());
    if (!(started.startsWith(launch.folder()) && exposure.writable().contains(launch.folder()))) {
      readable.addAll(Toolchains.of(started));
    }
    readable.addAll(real(List.of(Path.of("/etc/resolv.conf"))));
    readable.add(Path.of("/run/current-system"));
    readable.addAll(exposure.readable());
    Environment.CERTIFICATE_FILES.stream()
        .map(name -> Path.of(launch.environment().getOrDefault(name, "")))
        .filter(file -> file.isAbsolute() && Files.isRegularFile(file))
        .forEach(readable::add);
    if (exposure.writable().contains(launch.folder())) {
      readable.addAll(Toolchains.ofVirtualEnvironments(launch.folder()));
    }
    var mounts = new ArrayList<Mount>();
    List<Path> shown =
        readable.stream()
            .filter(
                path ->
                    Files.exists(path)
                        && isHidden(path)
                        && exposure.writable().stream().noneMatch(path::equals))
            .toList();
    for (Path path : shown) {
      if (shown.stream()
          .noneMatch(
              other ->
                  !other.equals(path) && path.startsWith(other) && Files.isSymbolicLink(path))) {
        mounts.add(new Mount(path, List.of("--ro-bind", path.toString(), path.toString())));
      }
    }
    exposure.writable().stream()
        .filter(Files::exists)
        .forEach(
            path ->
                mounts.add(new Mount(path, List.of("--bind", path.toString(), path.toString()))));
    for (Path path : Stream.concat(scratch.stream(), secret.stream()).distinct().toList()) {
      if (Files.isDirectory(path)) {
        mounts.add(new Mount(path, List.of("--tmpfs", path.toString())));
      } else if (!isHidden(requireNonNull(path.getParent()))
          || shown.stream().anyMatch(path::startsWith)) {
        mounts.add(new Mount(path, List.of("--ro-bind", "/dev/null", path.toString())));
      }
    }
    for (Path login : exposure.logins()) {
      share(login, shown, mounts);
      if (Files.isSymbolicLink(login) && Files.exists(login)) {
        share(login.toRealPath(), shown, mounts);
      }
    }
    return mounts;
  }

  /** Shows a login's real folder, with a cover on everything in it but the login and its locks. */
  private void share(Path login, List<Path> shown, List<Mount> mounts) throws IOException {
    Path folder = requireNonNull(login.getParent());
    if (!Files.exists(login)) {
      return;
    }
    if (scratch.contains(folder) || secret.contains(folder)) {
      mounts.add(new Mount(login, List.of("--bind", login.toString(), login.toString())));
      return;
    }
    mounts.add(new Mount(folder, List.of("--bind", folder.toString(), folder.toString())));
    try (Stream<Path> entries = Files.list(folder)) {
      entries
          .filter(
              entry ->
                  !entry.equals(login)
                      && !shown.contains(entry)
                      && !Files.isSymbolicLink(entry)
                      && !PASSING.matcher(String.valueOf(entry.getFileName())).find())
          .forEach(
              entry ->
                  mounts.add(
                      new Mount(
                          entry,
                          Files.isDirectory(entry)
                              ? List.of("--tmpfs", entry.toString())
                              : List.of("--ro-bind", "/dev/null", entry.toString()))));
    }
  }

  @Override
  public List<String> loginHidingPrefix(List<Path> loginFiles) {
    var command =
        new ArrayList<>(
            List.of(
                program.toString(), "--unshare-user", "--cap-drop", "ALL", "--dev-bind", "/", "/"));
    for (Path login : loginFiles) {
      String folder = String.valueOf(login.getParent());
      command.addAll(List.of("--ro-bind", folder, folder));
      if (Files.isRegularFile(login, NOFOLLOW_LINKS)) {
        command.addAll(List.of("--ro-bind", "/dev/null", login.toString()));
      }
    }
    command.add("--");
    return command;
  }

  private boolean isHidden(Path path) {
    return Stream.concat(scratch.stream(), secret.stream()).anyMatch(path::startsWith);
  }

  private static List<Path> real(List<Path> paths) throws IOException {
    var real = new LinkedHashSet<Path>();
    for (Path path : paths) {
      if (Files.exists(path) && path.toRealPath().getParent() != null) {
        real.add(path.toRealPath());
      }
    }
    return List.copyOf(real);
  }
}
