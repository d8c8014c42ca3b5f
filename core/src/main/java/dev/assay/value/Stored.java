package dev.assay.value;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a record that is stored or hashed, and fixes the name that it has there. The class can then
 * be renamed or moved without voiding what was paid for.
 *
 * <p>Its components and their enum constants are stored by name too. StoredNamesTest lists them
 * all.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Stored {
  String value();
}
