package dev.assay.bench;

import static java.util.stream.Collectors.joining;

import dev.assay.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Kills runs of 500 attempts at seeded moments, resumes each time, and checks what is stored. */
public final class Kills {
  private static final int SLOTS = 500;

  /** Enough for attempts to be committed in groups. */
  private static final int PARALLEL = 8;

  private final Shell shell;
  private final Map<Path, String> sealed = new HashMap<>();

  private Kills(Shell shell) {
    this.shell = shell;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int wanted = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
    var random = new Random(1);
    for (int kills = 0; kills < wanted; ) {
      try (var shell = new Shell()) {
        kills += new Kills(shell).oneRun(wanted - kills, random);
      }
    }
    System.out.println("Survived " + wanted + " kills");
  }

  private int oneRun(int most, Random random) throws IOException, InterruptedException {
    Path calls = Files.createFile(shell.folder.resolve("calls"));
    Path temp = Files.createTempDirectory("kills");
    Map<String, String> variables = Map.of("TMPDIR", temp.toString());
    Files.writeString(
        shell.folder.resolve("assay.yaml"),
        "agent: {type: command, command: [sh, -c, 'echo >> \"$0/calls\"; sleep 0.03; echo hi $$',"
            + " '{{suite}}']}\n"
            + "parallel: "
            + PARALLEL
            + "\n"
            + "repeats: 5\n"
            + "defaults: {checks: [contains: hi]}\n"
            + "cases:\n"
            + IntStream.range(0, SLOTS / 5)
                .mapToObj(i -> "- task: Task " + i + "\n")
                .collect(joining()));
    int kills = 0;
    for (boolean alive = true; alive && kills < most; ) {
      long before = Files.size(calls);
      Process assay =
          kills == 0
              ? shell.start(variables, Shell.ASSAY, "run", ".")
              : shell.start(variables, Shell.ASSAY, "resume", "last");
      // A quarter of the kills come while it starts and recovers, and the rest while it works.
      boolean early = kills > 0 && random.nextInt(4) == 0;
      while (!early && assay.isAlive() && Files.size(calls) == before) {
        Thread.sleep(2);
      }
      Thread.sleep(random.nextInt(early ? 900 : 150));
      alive = assay.isAlive();
      kills += alive ? 1 : 0;
      assay.destroyForcibly().waitFor();
      checkSealed();
      require(begun() <= PARALLEL, "a kill cut off more than " + PARALLEL + " calls");
    }
    shell.run(variables, Shell.ASSAY, "resume", "last");
    checkSealed();
    List<Path> tries =
        sealed.keySet().stream().filter(file -> file.endsWith("attempt.json")).toList();
    long finished =
        tries.stream()
            .filter(file -> !sealed.getOrDefault(file, "").contains("\"errored\""))
            .count();
    require(finished == SLOTS, finished + " attempts finished, and not " + SLOTS);
    require(Files.size(calls) <= tries.size(), "a call left no record");
    require(Files.size(calls) <= SLOTS + (long) kills * PARALLEL, "too many calls were repeated");
    // This fails if anything is left in it.
    Files.delete(temp);
    System.out.println(
        kills
            + " kills: "
            + finished
            + " attempts finished once each, "
            + (tries.size() - finished)
            + " tries that were cut off are kept, and no sealed file changed");
    return kills;
  }

  /** The attempts that are not committed, and so the most calls that can be made again. */
  private long begun() throws IOException {
    long begun = 0;
    for (String run : Disk.names(shell.folder.resolve(".assay/runs"))) {
      begun += Disk.names(shell.folder.resolve(".assay/runs/" + run + "/staging")).size();
    }
    return begun;
  }

  private void checkSealed() throws IOException {
    var now = new HashMap<Path, String>();
    try (Stream<Path> all = Files.walk(shell.folder.resolve(".assay/runs"))) {
      for (Path file :
          all.filter(path -> path.toString().contains("/attempts/") && Files.isRegularFile(path))
              .toList()) {
        now.put(file, Files.readString(file));
      }
    }
    require(now.entrySet().containsAll(sealed.entrySet()), "a sealed file was lost or changed");
    sealed.putAll(now);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
