package dev.assay.document.extract;

import java.io.IOException;
import java.util.Collections;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.poi.openxml4j.exceptions.InvalidFormatException;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.util.ZipFileZipEntrySource;
import org.apache.poi.openxml4j.util.ZipSecureFile;

/** Opens the archive that a Word, Excel or PowerPoint file is. Nothing is written to the disk. */
final class OfficeFile {
  /** POI takes about 15 times as much memory as the XML that it reads. */
  private static final long MOST_XML = 24L << 20;

  static {
    // POI refuses a sound file that compresses well. The limits on size and memory stop a zip bomb.
    ZipSecureFile.setMinInflateRatio(0);
    ZipSecureFile.setMaxFileCount(20_000);
  }

  private OfficeFile() {}

  static OPCPackage open(byte[] bytes) throws IOException {
    ZipFile zip = ZipFile.builder().setByteArray(bytes).get();
    long xml =
        Collections.list(zip.getEntries()).stream()
            .filter(entry -> entry.getName().endsWith(".xml"))
            .mapToLong(ZipArchiveEntry::getSize)
            .sum();
    if (xml > MOST_XML) {
      throw new UnreadableException(
          "it is too large: it unpacks to "
              + Math.ceilDiv(xml, 1 << 20)
              + " MiB of XML, and the limit is 24");
    }
    try {
      return OPCPackage.open(new ZipFileZipEntrySource(zip));
    } catch (InvalidFormatException e) {
      throw new IOException(e);
    }
  }
}
