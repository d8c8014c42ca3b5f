package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.compare.HistoryLine;
import dev.assay.files.Disk;
import dev.assay.files.FileLocks;
import dev.assay.format.Records;
import dev.assay.value.Position;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The tracked file beside a suite, with one line for each recorded run. */
public record History(Path file) {
  public static History of(Path suiteFile, String suite) {
    return new History(
        suiteFile
            .resolveSibling("history")
            .resolve(Words.head(suite.replaceAll("[^\\p{L}\\p{N}_.-]+|^\\.", "-"), 60) + ".jsonl"));
  }

  /** Reports it if a line could not be added. */
  public void check(Problems problems) {
    Path nearest =
        Stream.of(file, Disk.parent(file), Disk.parent(Disk.parent(file)))
            .filter(Files::exists)
            .findFirst()
            .orElse(file);
    if (!Files.isWritable(nearest) || Files.isDirectory(nearest) == nearest.equals(file)) {
      problems.error(
          null,
          "--record cannot write to " + file,
          "Make " + nearest + " writable, or move it away.");
    }
  }

  /** Adds the line unless its run is there already, and says whether it did. */
  public boolean add(HistoryLine line) throws IOException {
    Files.createDirectories(Disk.parent(file));
    return FileLocks.exclusively(file, channel -> append(line, channel));
  }

  private static boolean append(HistoryLine line, FileChannel channel) throws IOException {
    String old =
        new String(java.nio.channels.Channels.newInputStream(channel).readAllBytes(), UTF_8);
    if (old.contains('"' + line.run().text() + '"')) {
      return false;
    }
    long size = channel.size();
    try {
      java.nio.channels.Channels.newOutputStream(channel)
          .write(
              ((old.isEmpty() || old.endsWith("\n") ? "" : "\n") + Records.line(line) + "\n")
                  .getBytes(UTF_8));
      channel.force(true);
    } catch (IOException e) {
      // A full disk must not leave half a line in a tracked file.
      channel.truncate(size);
      throw e;
    }
    return true;
  }

  /**
   * The lines in the order of their runs, which a merge may have upset. A bad line does not hide
   * the others.
   */
  public List<HistoryLine> read(List<String> lines, Problems problems) {
    var read = new TreeMap<RunId, HistoryLine>();
    for (int i = 0; i < lines.size(); i++) {
      try {
        if (!lines.get(i).isBlank()) {
          HistoryLine line = Records.read(lines.get(i).getBytes(UTF_8), HistoryLine.class, file);
          read.put(line.run(), line);
        }
      } catch (IOException e) {
        problems.error(
            new Position(file.toString(), i + 1, 1),
            "this line is no record of a run",
            "Remove it, if it is left over from a merge.");
      }
    }
    return List.copyOf(read.values());
  }
}
