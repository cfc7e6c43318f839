package dev.duroc.udf;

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
record Recipe(
    String label, String className, ImmutableList<String> arguments, String signature, Span span)
    implements Serializable {
  /** The class name of a Python function, whose arguments are its script and its name. */
  static final String PYTHON = "python function";

  Recipe at(Span where) {
    return new Recipe(label, className, arguments, signature, where);
  }

  Recipe signed(String otherSignature) {
    return new Recipe(label, className, arguments, otherSignature, span);
  }

  /** Another class that does the job of this one, or a part of it. */
  Recipe using(String otherClass, List<String> otherArguments) {
    return new Recipe(label, otherClass, ImmutableList.copyOf(otherArguments), signature, span);
  }

  @Override
  public String toString() {
    return label;
  }
}
