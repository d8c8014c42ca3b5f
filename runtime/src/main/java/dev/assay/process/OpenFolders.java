package dev.assay.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether any process could still write into a folder after it is renamed. Linux shows that
 * in /proc. Other systems are asked through lsof, which macOS has.
 */
public final class OpenFolders {
  private static final Map<String, String> SYSTEM = Map.of("PATH", "/usr/sbin:/usr/bin");
  private static final Pattern CAPABILITIES = Pattern.compile("(?m)^CapEff:\\s*(\\p{XDigit}+)");
  private static final int CAP_SYS_PTRACE = 19;

  private final Processes processes;
  private final Path proc;

  public OpenFolders(Processes processes) {
    this(processes, Path.of("/proc"));
  }

  /** Takes another place than /proc. */
  public OpenFolders(Processes processes, Path proc) {
    this.processes = processes;
    this.proc = proc;
  }

  /** The ids of the present processes, none of which an agent that starts later can have made. */
  public Set<String> running() throws IOException {
    if (!hasProc()) {
      return Set.of();
    }
    try (Stream<Path> entries = Files.list(proc)) {
      return entries
          .map(entry -> String.valueOf(entry.getFileName()))
          .filter(name -> Character.isDigit(name.charAt(0)))
          .collect(toSet());
    }
  }

  private boolean hasProc() {
    return Files.isDirectory(proc.resolve("self/fd"));
  }

  /**
   * Whether a process has its working folder, an open file or a mount there, or that cannot be
   * told.
   *
   * @param names parts of the folder's present and former paths that no other path has
   * @param earlier what {@link #running} gave before the folder was first used
   */
  public boolean mayBeInUse(List<String> names, Set<String> earlier) throws IOException {
    Predicate<String> inside = text -> names.stream().anyMatch(text::contains);
    if (!hasProc()) {
      return listedByLsof(inside);
    }
    for (String id : running()) {
      if (uses(proc.resolve(id), !earlier.contains(id), inside)) {
        return true;
      }
    }
    return false;
  }

  private boolean uses(Path process, boolean isNew, Predicate<String> inside) {
    try {
      // A container has the folder under another name, and only its mounts are open to all users.
      // Mounts and mapped files are slow to read, so they are read only for new processes.
      return (isNew && inside.test(read(process, "mountinfo")))
          || leadsInside(process.resolve("cwd"), inside)
          || holdsOpen(process, inside)
          || (isNew && inside.test(read(process, "maps")));
    } catch (AccessDeniedException e) {
      return isNew && mayBeAnAgents(process);
    } catch (IOException | DirectoryIteratorException e) {
      return isNew && hasCommand(process);
    }
  }

  private static boolean holdsOpen(Path process, Predicate<String> inside) throws IOException {
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
      for (Path descriptor : descriptors) {
        if (leadsInside(descriptor, inside)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean leadsInside(Path link, Predicate<String> inside) throws IOException {
    try {
      return inside.test(Files.readSymbolicLink(link).toString());
    } catch (NoSuchFileException e) {
      // It has just been closed.
      return false;
    }
  }

  /**
   * Whether an agent could have started a process that cannot be inspected, as through sudo. Linux
   * shows root as the owner of a user's own such processes too.
   */
  private boolean mayBeAnAgents(Path process) {
    try {
      return Files.getAttribute(process.resolve("cmdline"), "unix:uid").equals(0)
          && !mayInspectAllDescendants()
          && hasCommand(process);
    } catch (IOException e) {
      return false;
    }
  }

  /** Root may, even within a user namespace. What is hidden from it is then no descendant. */
  private boolean mayInspectAllDescendants() throws IOException {
    Matcher held = CAPABILITIES.matcher(read(proc.resolve("self"), "status"));
    return held.find() && new BigInteger(held.group(1), 16).testBit(CAP_SYS_PTRACE);
  }

  /** False for the kernel's threads, and for a process that has ended. */
  private static boolean hasCommand(Path process) {
    try {
      return !read(process, "cmdline").isEmpty();
    } catch (IOException e) {
      return false;
    }
  }

  private static String read(Path process, String file) throws IOException {
    return Files.readString(process.resolve(file), ISO_8859_1);
  }

  private boolean listedByLsof(Predicate<String> inside) throws IOException {
    Path folder = processes.folder();
    Optional<Path> lsof = Programs.find("lsof", folder, SYSTEM);
    if (lsof.isEmpty()) {
      return true;
    }
    Processes.Answer answer =
        processes.ask(
            new Launch(List.of(lsof.get().toString(), "-n", "-P", "-w", "-Fn"), folder, SYSTEM));
    // A list that lacks lsof's own working folder may lack others.
    return !answer.succeeded()
        || !answer.output().contains("/" + folder.getFileName() + "\n")
        || inside.test(answer.output());
  }
}
