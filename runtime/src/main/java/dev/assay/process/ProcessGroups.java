package dev.assay.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each child in a process group of its own, and ends whole groups.
 *
 * <p>Java cannot signal a group, so one small shell does it. When its input closes, as it does even
 * if Assay is killed, it ends every group that is left, so that no agent goes on spending. On Linux
 * it also ends the daemons that have left their groups.
 */
final class ProcessGroups implements AutoCloseable {
  private static final String KEEPER =
      """
      live=' '
      trap '' HUP INT TERM PIPE
      while read -r verb group; do
        case $verb in
          watch) live="$live$group " ;;
          term) kill -s TERM -- "-$group" ;;
          kill) kill -s KILL -- "-$group"
                case $live in *" $group "*) live="${live%% $group *} ${live#* $group }" ;; esac ;;
        esac
        echo
      done
      # An agent that is asked first can end the commands that it started in other groups.
      for group in $live; do kill -s TERM -- "-$group"; done
      [ "$live" = ' ' ] || sleep 1
      for group in $live; do kill -s KILL -- "-$group"; done
      # A daemon has left its group, and still has the mark.
      for signal in TERM KILL KILL; do
        [ -n "$1" ] || break
        marked=$(grep -ls "^Max file locks  *$1 " /proc/[0-9]*/limits)
        [ -n "$marked" ] || break
        for file in $marked; do file=${file%/limits}; kill -s $signal "${file#/proc/}"; done
        [ $signal = KILL ] || sleep 0.3
      done
      """;

  private final List<String> prefix;

  /** Empty where processes cannot be marked. */
  private final String mark;

  private final List<String> marking;

  private @Nullable Process keeper;

  ProcessGroups() {
    Map<String, String> system = Map.of("PATH", "/usr/bin:/bin");
    Path root = Path.of("/");
    // macOS has no setsid, but has Perl. With neither, only known descendants can be ended.
    prefix =
        Programs.find("setsid", root, system)
            .map(setsid -> List.of(setsid.toString()))
            .or(
                () ->
                    Programs.find("perl", root, system)
                        .map(
                            perl ->
                                List.of(
                                    perl.toString(),
                                    "-e",
                                    "setpgrp; exec {$ARGV[0]} @ARGV; warn \"perl: failed to execute"
                                        + " $ARGV[0]: $!\\n"
                                        + "\"; exit 127",
                                    "--")))
            .orElse(List.of());
    // Every descendant inherits a limit, whatever it does to its group, parent or environment.
    // Linux has not enforced this one since 2.4, so its value can serve as a mark.
    Optional<Path> prlimit =
        Programs.find("prlimit", root, system).filter(_ -> !prefix.isEmpty() && mayMark());
    mark = prlimit.isEmpty() ? "" : Long.toString(new Random().nextLong(1L << 40, 1L << 62));
    marking =
        prlimit
            .map(program -> List.of(program.toString(), "--locks=" + mark + ":", "--"))
            .orElse(List.of());
  }

  private static boolean mayMark() {
    try {
      return Pattern.compile("(?m)^Max file locks +\\w+ +unlimited")
          .matcher(Files.readString(Path.of("/proc/self/limits")))
          .find();
    } catch (IOException e) {
      return false;
    }
  }

  /** The command that starts a program as the leader of a new group. */
  List<String> leading(List<String> command) {
    return Stream.of(marking, prefix, command).flatMap(List::stream).toList();
  }

  /** Starts the keeper, so that it is there before the first child. */
  synchronized void prepare() throws IOException {
    if (keeper == null && !prefix.isEmpty()) {
      var builder =
          new ProcessBuilder(
                  Stream.concat(prefix.stream(), Stream.of("/bin/sh", "-c", KEEPER, "sh", mark))
                      .toList())
              .directory(new File("/"))
              .redirectError(ProcessBuilder.Redirect.DISCARD);
      builder.environment().clear();
      keeper = builder.start();
    }
  }

  /** Has the keeper {@code watch}, {@code term} or {@code kill} a group, and waits until it has. */
  synchronized void tell(String verb, Process leader) throws IOException {
    if (keeper != null) {
      keeper.getOutputStream().write((verb + " " + leader.pid() + "\n").getBytes(UTF_8));
      keeper.getOutputStream().flush();
      if (keeper.getInputStream().read() < 0) {
        throw new IOException("the process that ends agents has itself been ended");
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (keeper != null) {
      keeper.getOutputStream().close();
      // When the command has ended, nothing that it started is left.
      keeper.onExit().completeOnTimeout(keeper, 5, TimeUnit.SECONDS).join();
    }
  }
}
