package dev.duroc.udf.spec;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import java.io.Serializable;
import java.util.List;

/**
 * How to make the object that one place in a script names.
 *
 * @param label what the script calls it
 * @param signature tells this place from all others, and is the object's key in UDFContext
 */
public record UdfSpec(
    String label, String className, ImmutableList<String> arguments, String signature, Span span)
    implements Serializable {
  /** The class name of a Python function, whose arguments are its script and its name. */
  public static final String PYTHON = "python function";

  public UdfSpec at(Span where) {
    return new UdfSpec(label, className, arguments, signature, where);
  }

  public UdfSpec signed(String otherSignature) {
    return new UdfSpec(label, className, arguments, otherSignature, span);
  }

  /** Another class that does the job of this one, or a part of it. */
  public UdfSpec using(String otherClass, List<String> otherArguments) {
    return new UdfSpec(label, otherClass, ImmutableList.copyOf(otherArguments), signature, span);
  }

  @Override
  public String toString() {
    return label;
  }
}
