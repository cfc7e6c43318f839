package dev.duroc.sql.function.base;

import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import java.util.ArrayList;
import java.util.List;

/**
 * The functions that one class declares and implements. If two signatures match a call equally
 * well, the first is chosen.
 *
 * <pre>{@code
 * family
 *     .function("LPAD(text, length [, filler])", "The text padded on the left to that length.")
 *     .implementedBy("padStart", List.of(TEXT, BIGINT, TEXT), TEXT)
 *     .optional(1)
 *     .example("LPAD('7', 3, '0')", "007");
 * }</pre>
 */
public final class FunctionFamily {
  private final Class<?> owner;
  private final FunctionCategory category;
  private final List<FunctionDeclaration> declarations = new ArrayList<>();

  public FunctionFamily(Class<?> owner, FunctionCategory category) {
    this.owner = owner;
    this.category = category;
  }

  /** Declares a function, with the text of its {@link FunctionDoc}. */
  public FunctionDeclaration function(String call, String description) {
    FunctionDoc doc = FunctionDoc.help(call, description, "", FunctionDoc.VARIES);
    return add(new FunctionDeclaration(owner, doc.name(), doc));
  }

  /**
   * Declares a function that returns rows. Its signatures return the same values as an array, and
   * are registered under its name with a leading {@code $}.
   */
  public FunctionDeclaration setReturning(String call, String description) {
    FunctionDoc doc = FunctionDoc.help(call, description, "", FunctionDoc.VARIES);
    return add(new FunctionDeclaration(owner, "$" + doc.name(), doc));
  }

  /**
   * Declares the signatures of an operator, or adds signatures to a function that another family
   * declares.
   */
  public FunctionDeclaration overloads(String name) {
    return add(new FunctionDeclaration(owner, name, null));
  }

  public FunctionCategory category() {
    return category;
  }

  public List<FunctionDeclaration> declarations() {
    return declarations;
  }

  private FunctionDeclaration add(FunctionDeclaration declaration) {
    declarations.add(declaration);
    return declaration;
  }
}
