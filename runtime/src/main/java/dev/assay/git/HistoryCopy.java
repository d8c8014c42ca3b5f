package dev.assay.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.assay.files.Disk;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.ProblemException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a new repository with the branches, tags and staged changes of another, less what a filter
 * drops. A commit that changed nothing else is dropped whole, so editing a skill changes no copy.
 */
public final class HistoryCopy {
  private static final long LARGEST_READ = 16L << 20;
  private static final String NEUTRAL_MESSAGE = "Update files\n";
  private static final String WORKING_REF = "refs/copy/";

  /** Who commits, and what each branch tracks. An address may hold a key, so none is kept. */
  private static final Pattern KEPT_SETTING =
      Pattern.compile(
          "user\\.(name|email)|branch\\..+\\.merge|remote\\..+\\.fetch|branch\\..+\\.remote(?=\\n"
              + "[\\w.-]+$)");

  private final GitCommands source;
  private final GitCommands copy;
  private final HistoryFilter filter;
  private final Path folder;

  /** The commit that each ref points at, or else "ref: " and the name of another. */
  private final Map<String, String> refs = new TreeMap<>();

  private final Set<String> droppedVersions = new HashSet<>();

  /** The mark that stands for each commit in the copy; none if nothing is left up to there. */
  private final Map<String, String> marks = new HashMap<>();

  private final StringBuilder commits = new StringBuilder();
  private final Map<String, String> settings = new TreeMap<>();
  private @Nullable String index;
  private int count;
  private boolean dropped;

  private HistoryCopy(GitCommands source, Path root, HistoryFilter filter) {
    this.source = source;
    this.filter = filter;
    copy = source.in(root);
    folder = root.resolve(".git");
  }

  /**
   * Reads a history, and works out its copy.
   *
   * @param commit the id of the last commit to keep; null keeps all, and the staged changes
   * @param name the ref by which the user named that commit
   * @param root an empty folder, for the copy
   */
  public static HistoryCopy read(
      GitCommands source, @Nullable String commit, String name, Path root, HistoryFilter filter)
      throws IOException {
    var history = new HistoryCopy(source, root, filter);
    history.borrowObjects();
    history.readRefs(commit, name);
    List<ExportedCommit> exported = history.export();
    List<ExportedCommit.FileChange> staged = commit == null ? history.staged() : List.of();
    history.readVersions(
        Stream.concat(exported.stream().flatMap(one -> one.changes().stream()), staged.stream()));
    EarlierNames.find(exported, filter);
    exported.forEach(history::add);
    history.readSettings();
    history.index =
        commit != null
            ? null
            : history.kept(staged).stream().map(entry -> entry.line() + "\0").collect(joining());
    return history;
  }

  /** Whether the copy lacks anything for the filter's sake. */
  public boolean droppedAny() {
    return dropped;
  }

  /** Changes whenever the copy would. */
  public Digest digest() {
    return Fingerprint.of(
        "history",
        commits.toString(),
        index,
        settings,
        refs.entrySet().stream()
            .map(
                ref ->
                    ref.getKey()
                        + " "
                        + (isSymbolic(ref.getValue()) ? ref.getValue() : marks.get(ref.getValue())))
            .toList());
  }

  /** Writes the copy, and gives its .git folder. */
  public Path write() throws IOException {
    Path marksFile = source.temp().resolve("marks");
    copy.text(
        commits.toString(), "fast-import", "--quiet", "--force", "--export-marks=" + marksFile);
    clearWorkingRefs();
    Map<String, String> ids =
        Files.readAllLines(marksFile).stream()
            .map(line -> line.split(" ", -1))
            .collect(toMap(pair -> pair[0], pair -> pair[1]));
    for (Map.Entry<String, String> ref : refs.entrySet()) {
      String target =
          isSymbolic(ref.getValue()) ? ref.getValue() : ids.get(marks.get(ref.getValue()));
      if (target != null) {
        put(GitCommands.decoded(ref.getKey()), target + "\n");
      }
    }
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      copy.text("", "config", "--local", "--", setting.getKey(), setting.getValue());
    }
    if (index != null) {
      copy.text(index, "update-index", "-z", "--index-info");
    } else if (!ids.isEmpty()) {
      copy.text("", "read-tree", "HEAD");
    }
    // This takes in what was borrowed. One thread and no reuse give the same bytes every time.
    copy.text("", "repack", "-a", "-d", "-F", "-n", "-q", "--threads=1");
    Files.delete(folder.resolve("objects/info/alternates"));
    return folder;
  }

  private void readSettings() throws IOException {
    for (String entry :
        GitCommands.decoded(source.text("", "config", "--local", "--list", "-z")).split("\0", -1)) {
      Matcher key = KEPT_SETTING.matcher(entry);
      if (key.lookingAt() && entry.startsWith("\n", key.end())) {
        settings.put(key.group(), entry.substring(key.end() + 1));
      }
    }
  }

  private void borrowObjects() throws IOException {
    List<String> facts =
        GitCommands.decoded(
                source.text(
                    "",
                    "rev-parse",
                    "--show-object-format",
                    "--git-path",
                    "objects",
                    "--git-path",
                    "shallow"))
            .lines()
            .toList();
    copy.text(
        "",
        "init",
        "--quiet",
        "--template=",
        "--initial-branch=main",
        "--object-format=" + facts.get(0));
    Files.writeString(
        Files.createDirectories(folder.resolve("objects/info")).resolve("alternates"),
        source.root().resolve(facts.get(1)) + "\n");
    Path shallow = source.root().resolve(facts.get(2));
    if (Files.exists(shallow)) {
      Files.copy(shallow, folder.resolve("shallow"));
    }
  }

  private void readRefs(@Nullable String commit, String name) throws IOException {
    var arguments =
        new ArrayList<>(
            List.of(
                "for-each-ref",
                "--format=%(refname) %(if)%(symref)%(then)ref:"
                    + " %(symref)%(else)%(if)%(*objectname)%(then)%(*objecttype)"
                    + " %(*objectname)%(else)%(objecttype) %(objectname)%(end)%(end)"));
    if (commit != null) {
      arguments.add("--merged=" + commit);
    }
    arguments.addAll(List.of("refs/heads", "refs/remotes", "refs/tags"));
    for (String line : source.text("", arguments.toArray(String[]::new)).split("\n", -1)) {
      String[] fields = line.split(" ", -1);
      if (fields.length == 3 && fields[1].matches("commit|ref:")) {
        refs.put(fields[0], fields[1].equals("commit") ? fields[2] : "ref: " + fields[2]);
      }
    }
    String branch = source.text("", "branch", "--show-current").strip();
    if (commit == null) {
      refs.put(
          "HEAD",
          branch.isEmpty()
              ? source.text("", "rev-parse", "HEAD").strip()
              : "ref: refs/heads/" + branch);
      return;
    }
    // A branch that has moved on since keeps its name, at that commit.
    String head =
        Stream.of(name, branch, "main")
            .filter(one -> !one.isEmpty())
            .map("refs/heads/"::concat)
            .filter(
                ref ->
                    commit.equals(refs.get(ref))
                        || (!refs.containsKey(ref) && !ref.equals("refs/heads/" + name)))
            .findFirst()
            .orElse(null);
    refs.put("HEAD", head == null ? commit : "ref: " + head);
    if (head != null) {
      refs.put(head, commit);
    }
  }

  private List<ExportedCommit> export() throws IOException {
    List<String> tips =
        refs.values().stream().filter(target -> !isSymbolic(target)).distinct().toList();
    for (int i = 0; i < tips.size(); i++) {
      put(WORKING_REF + i, tips.get(i) + "\n");
    }
    String stream =
        tips.isEmpty()
            ? ""
            : copy.text(
                "", "fast-export", "--all", "--no-data", "--show-original-ids", "--reencode=no");
    clearWorkingRefs();
    Files.deleteIfExists(folder.resolve("shallow"));
    return ExportedCommit.parse(stream);
  }

  private List<ExportedCommit.FileChange> staged() throws IOException {
    return Arrays.stream(source.text("", "ls-files", "--stage", "-z").split("\0", -1))
        .filter(entry -> !entry.isEmpty())
        .map(
            entry ->
                new ExportedCommit.FileChange(
                    entry,
                    GitCommands.decoded(entry.substring(entry.indexOf('\t') + 1)),
                    entry.startsWith("160000") ? null : entry.split(" ", 3)[1]))
        .toList();
  }

  private void readVersions(Stream<ExportedCommit.FileChange> changes) throws IOException {
    List<String> versions =
        changes
            .filter(change -> change.blob() != null && filter.reads(change.path()))
            .map(HistoryCopy::version)
            .distinct()
            .toList();
    Path batch =
        copy.toFile(
            versions.stream()
                .map(version -> version.substring(0, version.indexOf(' ')) + "\n")
                .collect(joining()),
            "cat-file",
            "--batch=%(objectsize)");
    try (var in = new BufferedInputStream(Files.newInputStream(batch))) {
      for (String version : versions) {
        long size = size(in);
        byte[] content = in.readNBytes((int) Math.min(size, LARGEST_READ));
        in.skipNBytes(size - content.length + 1);
        if (filter.dropsContent(version.substring(version.indexOf(' ') + 1), content)) {
          droppedVersions.add(version);
        }
      }
    }
  }

  private static long size(InputStream in) throws IOException {
    long size = 0;
    for (int digit = in.read(); digit != '\n'; digit = in.read()) {
      if (digit < '0' || digit > '9') {
        throw new ProblemException("some of its objects are missing, as in a partial clone", null);
      }
      size = size * 10 + (digit - '0');
    }
    return size;
  }

  private void add(ExportedCommit commit) {
    List<ExportedCommit.FileChange> changes = kept(commit.changes());
    List<String> parents =
        commit.parents().stream()
            .flatMap(parent -> Stream.ofNullable(marks.get(parent)))
            .distinct()
            .toList();
    boolean suspect = changes.size() < commit.changes().size();
    String mark = parents.isEmpty() ? null : parents.getFirst();
    if (!suspect || !changes.isEmpty() || parents.size() > 1) {
      // Numbered afresh, so that a dropped commit leaves no trace in the digest.
      mark = ":" + ++count;
      boolean reworded = filter.dropsMessage(GitCommands.decoded(commit.message()), suspect);
      dropped |= reworded;
      String message = reworded ? NEUTRAL_MESSAGE : commit.message();
      // The changes are against the first parent, so without that one they start from nothing.
      boolean continues =
          !commit.parents().isEmpty() && marks.containsKey(commit.parents().getFirst());
      commits.append(
          "reset %1$slast\ncommit %1$slast\nmark %2$s\n%3$sdata %4$s\n%5$s\n"
              .formatted(WORKING_REF, mark, commit.people(), message.length(), message));
      for (int i = 0; i < parents.size(); i++) {
        commits
            .append(i == 0 && continues ? "from " : "merge ")
            .append(parents.get(i))
            .append('\n');
      }
      changes.forEach(change -> commits.append(change.line()).append('\n'));
      commits.append('\n');
    }
    if (mark != null) {
      marks.put(commit.mark(), mark);
      marks.put(commit.id(), mark);
    }
  }

  private List<ExportedCommit.FileChange> kept(List<ExportedCommit.FileChange> changes) {
    List<ExportedCommit.FileChange> kept =
        changes.stream()
            .filter(
                change ->
                    !filter.dropsPath(change.path()) && !droppedVersions.contains(version(change)))
            .toList();
    dropped |= kept.size() < changes.size();
    return kept;
  }

  private static String version(ExportedCommit.FileChange change) {
    return change.blob() + " " + change.path();
  }

  private static boolean isSymbolic(String target) {
    return target.startsWith("ref: ");
  }

  private void put(String name, String content) throws IOException {
    Files.createDirectories(requireNonNull(folder.resolve(name).getParent()));
    Files.writeString(folder.resolve(name), content, ISO_8859_1);
  }

  private void clearWorkingRefs() throws IOException {
    Disk.remove(folder.resolve(WORKING_REF));
  }
}
