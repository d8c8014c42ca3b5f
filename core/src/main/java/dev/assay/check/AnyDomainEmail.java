package dev.assay.check;

import com.networknt.schema.ExecutionContext;
import com.networknt.schema.format.Format;

/**
 * A format of email addresses that takes any top-level domain, as the standard does. The
 * validator's own has a list of them, which lacks .test and .example.
 */
record AnyDomainEmail(Format listed) implements Format {
  @Override
  public String getName() {
    return listed.getName();
  }

  @Override
  public String getMessageKey() {
    return listed.getMessageKey();
  }

  @Override
  public boolean matches(ExecutionContext context, String value) {
    return listed.matches(context, value.replaceFirst("\\.[A-Za-z]{2,63}\\z", ".com"));
  }
}
