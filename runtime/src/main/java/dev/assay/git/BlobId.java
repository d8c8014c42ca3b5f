package dev.assay.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Git's id for the content of a file or link, in a repository of either SHA-1 or SHA-256. */
final class BlobId {
  private BlobId() {}

  static boolean isOf(String id, Path file) throws IOException {
    MessageDigest hasher = hasher(id, Files.size(file));
    Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), hasher));
    return HexFormat.of().formatHex(hasher.digest()).equals(id);
  }

  static boolean isOfLink(String id, Path link) throws IOException {
    byte[] target = Files.readSymbolicLink(link).toString().getBytes(UTF_8);
    return HexFormat.of().formatHex(hasher(id, target.length).digest(target)).equals(id);
  }

  private static MessageDigest hasher(String id, long size) {
    try {
      MessageDigest hasher = MessageDigest.getInstance(id.length() == 40 ? "SHA-1" : "SHA-256");
      hasher.update(("blob " + size + "\0").getBytes(UTF_8));
      return hasher;
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has both", e);
    }
  }
}
