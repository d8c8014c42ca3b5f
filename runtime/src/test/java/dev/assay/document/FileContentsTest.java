package dev.assay.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.attempt.Evidence;
import dev.assay.files.Disk;
import dev.assay.masking.MaskedFolder;
import dev.assay.secret.KnownSecrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileContentsTest {
  private static final byte[] PDF = "%PDF-1.4".getBytes(UTF_8);
  private static final String TOKEN = "tok-4f9a81c2d7";

  @TempDir Path folder;
  private final KnownSecrets secrets = new KnownSecrets(Map.of());
  private String text = "words";
  private int reads;

  private FileContents contents() {
    return new FileContents(
        (format, _) -> {
          reads++;
          if (text == null) {
            throw new IOException("no memory");
          }
          return new Reading(
              format == Format.PICTURE ? Reading.Kind.PICTURE : Reading.Kind.TEXT, text);
        },
        folder.resolve("cache"),
        secrets);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.pdf    | %PDF-1.4   | Document
          report   | %PDF-1.4   | Document
          A.DOCX   | PK\3\4.    | Document
          a.docx   | Dear all   | it is not a Word file
          a.docx   | %PDF-1.4   | it is not a Word file
          a.xlsx   | ÐÏ\21à     | protected by a password
          a.pptx   | ''         | the file is empty
          a.odt    | PK\3\4ÿ    | does not read
          a.doc    | Dear all   | Text
          a.zip    | PK\3\4ÿ    | Binary
          ~$a.docx | ÿ          | Binary
          a.png    | ÿØÿà       | image/jpeg
          a.png    | <svg/>     | it is not a PNG
          a.txt    | GIF89a is  | Text
          """)
  void theNameAndTheContentDecide(String name, String bytes, String expected) {
    assertThat(contents().of(name, bytes.getBytes(ISO_8859_1)).toString()).contains(expected);
  }

  @Test
  void aPictureIsKnownByItsContentAndNotOpenedForText() {
    byte[] gif = "GIF89a\0".getBytes(UTF_8);
    assertThat(contents().asText("logo", gif)).isEqualTo(new Evidence.Binary(7));
    assertThat(reads).isZero();
    assertThat(contents().of("logo", gif)).isInstanceOf(Evidence.Image.class);
  }

  @Test
  void aFileIsReadOnceUnlessItsEntryIsDamaged() throws IOException {
    contents().of("a.pdf", PDF);
    contents().of("b.pdf", PDF);
    assertThat(reads).isEqualTo(1);
    Path entry = folder.resolve("cache").resolve(Disk.names(folder.resolve("cache")).getFirst());
    byte[] bytes = Files.readAllBytes(entry);
    bytes[bytes.length - 6] ^= 1;
    Files.write(entry, bytes);
    assertThat(contents().of("a.pdf", PDF)).isEqualTo(new Evidence.Document("words"));
    assertThat(reads).isEqualTo(2);
  }

  @Test
  void aFaultOfTheMachineLosesNoFileAndIsNotRemembered() throws IOException {
    text = null;
    assertThat(copied("a.pdf", PDF).stored("a.pdf")).isEqualTo(PDF);
    assertThatThrownBy(() -> contents().of("a.pdf", PDF))
        .isInstanceOf(Evidence.ReaderFailedException.class)
        .hasMessageContaining("a.pdf could not be read just now: no memory");
    text = "words";
    assertThat(contents().of("a.pdf", PDF)).isEqualTo(new Evidence.Document("words"));
  }

  @Test
  void aSecretInADocumentIsNeitherStoredNorCached() throws IOException {
    secrets.addAgentSetting("API_TOKEN", TOKEN);
    text = "Use " + TOKEN;
    MaskedFolder files = copied("a.pdf", PDF);
    assertThat(files.masked()).containsExactly("API_TOKEN");
    assertThat(files.unmasked("a.pdf")).isEqualTo(PDF);
    assertThat(contents().of("a.pdf", files.stored("a.pdf")))
        .isEqualTo(new Evidence.Document("Use [masked API_TOKEN]"));
    assertThat(contents().of("input.pdf", PDF))
        .isEqualTo(new Evidence.Document("Use [masked API_TOKEN#file]"));
    assertThat(folder.resolve("cache")).doesNotExist();
  }

  private MaskedFolder copied(String name, byte[] bytes) throws IOException {
    var files = new MaskedFolder(folder.resolve("stored"), secrets.outputMasker(false));
    contents().copy(Files.write(folder.resolve(name), bytes), files, name);
    return files;
  }
}
