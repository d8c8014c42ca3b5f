package dev.assay.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.Evidence;
import dev.assay.attempt.Evidence.Content;
import dev.assay.masking.MaskedFolder;
import dev.assay.secret.KnownSecrets;
import dev.assay.value.Picture;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;

/** Turns a file's bytes into what checks and the judge read. */
public final class FileContents {
  /** The first line of the text that is stored in place of a document. Stores depend on it. */
  private static final String INSTEAD =
      "This document held a secret, so Assay kept only its masked text.\n";

  private static final Set<String> NOT_READ =
      Set.of("doc", "ppt", "xls", "xlsb", "odt", "ods", "odp", "odg", "pages", "numbers", "epub");

  private final DocumentReader reader;
  private final ReadingCache cache;
  private final KnownSecrets secrets;
  private final boolean masking;

  /** Readings are cached in the folder, unless they hold one of the secrets. */
  public FileContents(DocumentReader reader, Path cacheFolder, KnownSecrets secrets) {
    this(reader, new ReadingCache(cacheFolder), secrets, true);
  }

  private FileContents(
      DocumentReader reader, ReadingCache cache, KnownSecrets secrets, boolean masking) {
    this.reader = reader;
    this.cache = cache;
    this.secrets = secrets;
    this.masking = masking;
  }

  /** The same with no secret masked, for an attempt's first checks. */
  public FileContents unmasked() {
    return new FileContents(reader, cache, secrets, false);
  }

  /**
   * What a file holds.
   *
   * @throws Evidence.ReaderFailedException for a fault of the machine
   */
  public Content of(String path, byte[] bytes) {
    Optional<Format> format = Format.of(path, bytes);
    return startsWith(bytes, INSTEAD.getBytes(UTF_8))
        ? new Evidence.Document(new String(bytes, UTF_8).substring(INSTEAD.length()))
        : format.isPresent() ? read(path, format.get(), bytes) : plain(path, bytes);
  }

  /** The same, but a picture is not opened. */
  public Content asText(String path, byte[] bytes) {
    return Format.of(path, bytes).equals(Optional.of(Format.PICTURE))
        ? plain(path, bytes)
        : of(path, bytes);
  }

  /**
   * Copies a file into the store. A secret in a document is compressed, so of a document with one,
   * only the masked text is stored.
   */
  public void copy(Path file, MaskedFolder folder, String path) throws IOException {
    byte[] head;
    try (InputStream in = Files.newInputStream(file)) {
      head = in.readNBytes(Format.HEAD);
    }
    if (Format.of(path, head).filter(kind -> kind != Format.PICTURE).isPresent()) {
      byte[] bytes = Files.readAllBytes(file);
      String text = textInstead(path, bytes);
      if (!folder.secrets().mask(text).equals(text)) {
        folder.writeInstead(path, bytes, text);
        return;
      }
    }
    try (OutputStream out = folder.open(path, true)) {
      Files.copy(file, out);
    }
  }

  private String textInstead(String path, byte[] bytes) {
    try {
      return unmasked().of(path, bytes) instanceof Evidence.Document(String text)
          ? INSTEAD + text
          : "";
    } catch (Evidence.ReaderFailedException e) {
      // The attempt is paid for, so the file is kept. Its text is masked whenever it is read.
      return "";
    }
  }

  private Content read(String path, Format format, byte[] bytes) {
    Reading reading =
        format.whyNot(bytes).map(Reading::unreadable).orElseGet(() -> cached(path, format, bytes));
    return switch (reading.kind()) {
      case TEXT -> new Evidence.Document(mask(reading.value()));
      case PICTURE -> image(path, bytes);
      case CONVERTED_PICTURE -> image(path, Base64.getDecoder().decode(reading.value()));
      case UNREADABLE -> new Evidence.Unreadable(reading.value());
    };
  }

  private Reading cached(String path, Format format, byte[] bytes) {
    String key = ReadingCache.key(format, bytes);
    Optional<Reading> known = cache.get(key);
    if (known.isPresent()) {
      return known.get();
    }
    try {
      Reading reading = reader.read(format, bytes);
      if (reading.kind() != Reading.Kind.TEXT
          || secrets.outputMasker(true).mask(reading.value()).equals(reading.value())) {
        cache.put(key, reading);
      }
      return reading;
    } catch (IOException e) {
      throw new Evidence.ReaderFailedException(path, e);
    }
  }

  /**
   * Masks a document that was stored unread, such as an input. Marks with a source, as inputs have,
   * tell checks that something is masked although the attempt's record does not say so.
   */
  private String mask(String text) {
    return masking
        ? secrets.outputMasker(false).named((name, _) -> name + "#file").mask(text)
        : text;
  }

  private static Content image(String path, byte[] bytes) {
    return new Evidence.Image(
        new Picture(
            path,
            Format.mediaType(bytes).orElseThrow(),
            Base64.getEncoder().encodeToString(bytes)));
  }

  private static Content plain(String path, byte[] bytes) {
    String extension = Format.extension(path);
    return Utf8.decode(bytes)
        .<Content>map(Evidence.Text::new)
        .orElseGet(
            () ->
                NOT_READ.contains(extension)
                    ? new Evidence.Unreadable(
                        "Assay does not read this kind of ." + extension + " file")
                    : new Evidence.Binary(bytes.length));
  }

  private static boolean startsWith(byte[] bytes, byte[] start) {
    return bytes.length >= start.length
        && Arrays.equals(bytes, 0, start.length, start, 0, start.length);
  }
}
