package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.assay.files.Disk;
import dev.assay.masking.MaskedFolder;
import dev.assay.process.OpenFolders;
import dev.assay.process.Processes;
import dev.assay.secret.Secrets;
import dev.assay.store.Store;
import dev.assay.testing.TestValues;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy that is made from a used one is like a new one, and shows the same changes. */
class FixtureCopiesTest {
  /** Nothing harms this file, so its inode tells whether a copy was made from another. */
  private static final String SPARED = "z/spared";

  private static final List<String> FILES =
      List.of(
          "a.txt", "a/f", "a/g", "a/d/f", "b/f", "b/g", "b/d/f", ".git/index", ".git/objects/f");
  private static final List<String> FOLDERS =
      List.of("a", "a/d", "b", "b/d", "empty", ".git", ".git/objects", ".git/refs");

  /** Shell lines, in which $f and $g are files, and $d and $e are folders. */
  private static final List<String> DAMAGE =
      List.of(
          "echo more >> $f",
          "cp -p $f t; printf X | dd of=$f conv=notrunc; touch -r t $f; rm t",
          "cp -p $f t; mv t $f",
          "mv $f t; mv $g $f; mv t $g",
          "mv $d t; mv $e $d; mv t $e",
          "mv a t; mv b a; mv t b",
          "mv $d t; ln -s t $d",
          "rm -rf $d; ln -s \"$outside\" $d",
          "rm -f $f; ln -s \"$outside/f\" $f",
          "rm $f",
          "rm -rf $d",
          "rm -f $f; mkdir $f; echo inner > $f/x",
          "rm -rf $d; echo flat > $d",
          "rm -f $f; ln $g $f",
          "ln $f $d/hard",
          "mkfifo $d/pipe",
          "rm -f $f; mkfifo $f",
          "chmod 600 $f",
          "chmod +x $f",
          "chmod 500 $d",
          "chmod 0 $d",
          "chmod g+s .",
          "touch -t 200101010000 $f $d",
          "cat $f; ls $d",
          "rm link; ln -s b link",
          "echo edited > moved",
          "mkdir -p $d/node_modules/x .claude/skills/s; echo s > .claude/skills/s/SKILL.md",
          "mkdir -p .git/hooks .git/refs; echo x > .git/hooks/pre-commit; echo 1 > .git/refs/new",
          "echo x > \"$d/$(printf 'bad\\377')\"",
          "(cd $d && touch $(seq -f a-long-name-that-makes-a-folder-grow-%g 150) && rm a-long-*)");

  /**
   * The fast tier's own temporary folder may be in memory, where a file that is read is not kept.
   */
  static final class OnDisk implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext test)
        throws IOException {
      return Files.createTempDirectory(Path.of("/var/tmp"), "assay-test").toRealPath();
    }
  }

  @TempDir(factory = OnDisk.class)
  Path temp;

  private final Processes processes = new Processes();
  private Store store;
  private Scratch scratch;
  private Digest fixture;
  private Path outside;

  @BeforeEach
  void storeFixture() throws IOException {
    store = TestValues.store(temp.resolve("store"));
    scratch = Scratch.create(List.of(temp), List.of());
    outside = Files.createDirectory(temp.resolve("outside"));
    Files.writeString(outside.resolve("f"), "not the workspace's");
    Files.createDirectories(temp.resolve("proc/self/fd"));
    var entries = new TreeMap<String, FileTree.Entry>();
    for (String path : FILES) {
      // One size, so that sizes tell no two apart.
      entries.put(path, file("%20s".formatted(path), path.endsWith("g")));
    }
    // The folders of the spared file and of b/d/f are only implied.
    FOLDERS.stream()
        .filter(path -> !path.equals("b/d"))
        .forEach(path -> entries.put(path, new FileTree.Folder()));
    entries.put(SPARED, file("spared", false));
    entries.put("link", new FileTree.Link("a"));
    entries.put("moved", file("in " + FileTree.ROOT, false));
    entries.put("y/moved", file("in " + FileTree.ROOT, true));
    fixture = store.blobs().put(new FileTree(entries, List.of("moved", "y/moved")));
  }

  private FileTree.Regular file(String text, boolean executable) throws IOException {
    return new FileTree.Regular(
        store.blobs().put(text.getBytes(UTF_8)), text.length(), executable, null);
  }

  @AfterEach
  void close() throws IOException {
    processes.close();
    scratch.close();
  }

  /** Takes every fixture for large, on a system that seems to have no processes. */
  private FixtureCopies copies() {
    return new FixtureCopies(scratch, new OpenFolders(processes, temp.resolve("proc")), 1);
  }

  private FixtureCopy lay(FixtureCopies copies, Workspace workspace) throws IOException {
    return copies.forAttempt(workspace, fixture, store.blobs(), "baseline");
  }

  @Test
  void afterAnyDamageTheNextCopyIsLikeANewOneAndShowsTheSameChanges() throws Exception {
    var random = new Random(22);
    FixtureCopies copies = copies();
    FileTree tree = store.blobs().tree(fixture);
    Object spared = null;
    String script = "";
    for (int round = 0; round < DAMAGE.size() + 60; round++) {
      try (Workspace workspace = scratch.newWorkspace();
          FixtureCopy copy = lay(copies, workspace);
          Workspace plain = scratch.newWorkspace()) {
        Path root = workspace.root();
        spared = spared == null ? inode(root) : spared;
        assertThat(inode(root)).as(script).isEqualTo(spared);
        assertTimesRiseWithThePaths(root, copy, script);
        plain.writer().lay(tree, "", store.blobs());
        assertThat(describe(root)).as(script).isEqualTo(describe(plain.root()));

        script = round < DAMAGE.size() ? line(DAMAGE.get(round), random) : damage(random);
        String marked = pick(random.nextBoolean() ? FILES : FOLDERS, random);
        for (Path folder : List.of(root, plain.root())) {
          if (round >= DAMAGE.size()) {
            setAttribute(folder.resolve(marked));
          }
          run(script, folder);
        }
        // A probe's copy is given back with no search for changes.
        if (round < DAMAGE.size() || random.nextBoolean()) {
          // With no states noted, every file is read.
          var read = new FixtureCopy(plain, tree, store.blobs(), new CopyParts(tree), _ -> {});
          assertThat(changes(copy)).as(script).isEqualTo(changes(read));
        }
      }
      assertThat(spareFiles()).as(script).isSubsetOf(tree.files().keySet()).contains(SPARED);
      assertThat(outside.resolve("f")).hasContent("not the workspace's");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000})
  void anEditInTheFirstMomentThatKeepsSizeAndTimeIsSeen(int manyEntries) throws IOException {
    var copies =
        new FixtureCopies(scratch, new OpenFolders(processes, temp.resolve("proc")), manyEntries);
    for (int round = 0; round < 20; round++) {
      try (Workspace workspace = scratch.newWorkspace();
          FixtureCopy copy = lay(copies, workspace)) {
        Path last = workspace.root().resolve(SPARED);
        FileTime time = Files.getLastModifiedTime(last);
        Files.setLastModifiedTime(Files.writeString(last, "SPARED"), time);
        assertThat(changes(copy)).containsOnlyOnce("Change[").contains(SPARED);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"/var/tmp, 1", "/var/tmp, 1000", "/dev/shm, 1", "/dev/shm, 1000"})
  void aWriteThroughAMemoryMapIsSeenAndReachesNoLaterCopy(Path folder, int manyEntries)
      throws IOException {
    assumeTrue(Files.isWritable(folder), folder + " is not there");
    try (Scratch own = Scratch.create(List.of(folder), List.of())) {
      var copies =
          new FixtureCopies(own, new OpenFolders(processes, temp.resolve("proc")), manyEntries);
      for (int round = 0; round < 5; round++) {
        try (Workspace workspace = own.newWorkspace();
            FixtureCopy copy = lay(copies, workspace)) {
          InodeState.nextTick(workspace.root());
          try (FileChannel file = FileChannel.open(workspace.root().resolve("a/f"), READ, WRITE);
              Arena arena = Arena.ofConfined()) {
            ByteBuffer mapped =
                file.map(FileChannel.MapMode.READ_WRITE, 0, 1, arena).asByteBuffer();
            assertThat(mapped.get(0)).isEqualTo((byte) ' ');
            mapped.put(0, (byte) 'X');
          }
          assertThat(changes(copy)).containsOnlyOnce("Change[").contains("a/f");
        }
      }
    }
  }

  @Test
  void whatHappensToASpareDoesNotReachTheNextCopy() throws Exception {
    FixtureCopies copies = copies();
    for (String script :
        List.of("echo x >> a/f; echo x > b/new", "cd ..; mv workspace t; ln -s t workspace")) {
      use(copies);
      run(script, Disk.parent(Disk.parent(spares().getFirst())));
      try (Workspace workspace = scratch.newWorkspace();
          FixtureCopy _ = lay(copies, workspace);
          Workspace plain = scratch.newWorkspace()) {
        plain.writer().lay(store.blobs().tree(fixture), "", store.blobs());
        assertThat(describe(workspace.root())).isEqualTo(describe(plain.root()));
      }
    }
  }

  @Test
  void aLinkInPlaceOfTheWorkspaceIsNotFollowed() throws IOException {
    try (Workspace workspace = scratch.newWorkspace();
        FixtureCopy _ = lay(copies(), workspace)) {
      Disk.remove(workspace.root());
      Files.createSymbolicLink(workspace.root(), outside);
    }
    assertThat(outside.resolve("f")).exists();
    assertThat(spares()).isEmpty();
  }

  @Test
  void noPartGoesToAnotherConditionOrFromAProbeAndSparesAreFew() throws IOException {
    FixtureCopies copies = copies();
    try (Workspace workspace = scratch.newWorkspace()) {
      copies.forProbes(workspace, fixture, store.blobs()).close();
    }
    for (int condition = 1; condition <= 35; condition++) {
      try (Workspace workspace = scratch.newWorkspace()) {
        copies.forAttempt(workspace, fixture, store.blobs(), "c" + condition).close();
      }
      assertThat(spares()).hasSize(Math.min(32, condition + 1));
    }
  }

  @Test
  void aSmallFixtureLeavesNoSpare() throws IOException {
    use(new FixtureCopies(scratch, new OpenFolders(processes, temp.resolve("proc"))));
    assertThat(spares()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cd a/d", "exec 3>> a/f; cd /"})
  void aCopyThatAProcessStillHoldsIsDeleted(String hold) throws Exception {
    var copies = new FixtureCopies(scratch, new OpenFolders(processes), 1);
    Process left;
    try (Workspace workspace = scratch.newWorkspace();
        FixtureCopy _ = lay(copies, workspace)) {
      left =
          new ProcessBuilder("/bin/sh", "-c", hold + "; echo; read line")
              .directory(workspace.root().toFile())
              .start();
      assertThat(left.getInputStream().read()).isEqualTo('\n');
    }
    left.getOutputStream().close();
    left.waitFor();
    assertThat(spares()).isEmpty();
  }

  private void use(FixtureCopies copies) throws IOException {
    try (Workspace workspace = scratch.newWorkspace()) {
      lay(copies, workspace).close();
    }
  }

  private static String damage(Random random) {
    return Stream.generate(() -> line(pick(DAMAGE, random), random))
        .limit(1 + random.nextInt(5))
        .collect(joining());
  }

  /** No line reads a pipe, or writes through a link, that an earlier one made. */
  private static String line(String damage, Random random) {
    return ("f=%s g=%s d=%s e=%s; if test -z \"$(find . -type p -o -type l ! -name link)\"; then"
            + " %s; fi\n")
        .formatted(
            pick(FILES, random),
            pick(FILES, random),
            pick(FOLDERS, random),
            pick(FOLDERS, random),
            damage);
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** A line may fail on what an earlier one left. */
  private void run(String script, Path folder) throws IOException, InterruptedException {
    var builder =
        new ProcessBuilder("/bin/sh", "-c", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("outside", outside.toString());
    Process process = builder.start();
    process.getOutputStream().close();
    process.waitFor();
  }

  private static void setAttribute(Path path) throws IOException {
    try {
      attributes(path).write("note", UTF_8.encode("left"));
    } catch (FileSystemException e) {
      // Not every disk has extended attributes.
    }
  }

  private static UserDefinedFileAttributeView attributes(Path path) {
    return Files.getFileAttributeView(path, UserDefinedFileAttributeView.class);
  }

  private static Object inode(Path root) throws IOException {
    return Files.getAttribute(root.resolve(SPARED), "unix:ino");
  }

  /** So neither `ls -lt`, `ls -lu`, `ls -lc` nor `make` can tell what was read or written again. */
  private static void assertTimesRiseWithThePaths(Path root, FixtureCopy copy, String script)
      throws IOException {
    var modified = new ArrayList<FileTime>();
    var changed = new ArrayList<FileTime>();
    for (CopyParts.Part part : copy.parts.all()) {
      Path path = root.resolve(part.path);
      var read = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
      assertThat(read.lastAccessTime()).as(script).isEqualTo(read.lastModifiedTime());
      modified.add(read.lastModifiedTime());
      changed.add((FileTime) Files.getAttribute(path, "unix:ctime", NOFOLLOW_LINKS));
    }
    assertThat(modified).as(script).isSorted().doesNotHaveDuplicates();
    assertThat(changed).as(script).isSorted();
    assertThat(Files.getLastModifiedTime(Files.createFile(root.resolveSibling("later"))))
        .isGreaterThan(modified.getLast());
  }

  /** All that a program can read of a folder but times and inodes, in the order of its listing. */
  private static List<String> describe(Path root) throws IOException {
    var lines = new ArrayList<String>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path path : all.toList()) {
        Map<String, Object> read =
            new TreeMap<>(Files.readAttributes(path, "unix:mode,nlink,uid,gid", NOFOLLOW_LINKS));
        if (Files.isSymbolicLink(path)) {
          read.put("target", Files.readSymbolicLink(path));
        } else if (Files.isDirectory(path)) {
          read.put("size", Files.size(path));
          read.put("attributes", attributes(path).list());
        } else if (Files.isRegularFile(path)) {
          read.put("text", Files.readString(path).replace(root.toString(), "ROOT"));
          read.put("attributes", attributes(path).list());
        }
        lines.add(root.relativize(path) + " " + read);
      }
    }
    return lines;
  }

  private String changes(FixtureCopy copy) throws IOException {
    var finder = new ChangeFinder(copy, List.of(), false);
    var kept = new MaskedFolder(copy.workspace.temp(), Secrets.NONE);
    return finder.collect(kept, store.contents()) + " " + finder.extraFiles().tree();
  }

  /** The spared file of each spare. */
  private List<Path> spares() throws IOException {
    try (Stream<Path> all = Files.walk(temp)) {
      return all.filter(path -> path.endsWith(SPARED)).toList();
    }
  }

  /** All but folders, each of which must still have its first content. */
  private List<String> spareFiles() throws IOException {
    Path root = Disk.parent(Disk.parent(spares().getFirst()));
    var paths = new ArrayList<String>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path path : all.filter(one -> !Files.isDirectory(one, NOFOLLOW_LINKS)).toList()) {
        String name = Disk.relative(root, path);
        if (FILES.contains(name)) {
          assertThat(Files.readString(path).strip()).isEqualTo(name);
        }
        if (!name.equals("link")) {
          paths.add(name);
        }
      }
    }
    return paths;
  }
}
