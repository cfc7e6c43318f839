package dev.duroc.sql.function.base;

import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import java.util.ArrayList;
import java.util.List;

/**
 * The functions that one class declares and runs. Of two signatures that fit a call equally, the
 * first is chosen.
 *
 * <pre>{@code
 * family
 *     .function("LPAD(text, length [, filler])", "The text filled on the left to that length.")
 *     .runs("padStart", List.of(TEXT, BIGINT, TEXT), TEXT)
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

  /** Declares a function, with the words of its {@link FunctionDoc}. */
  public FunctionDeclaration function(String call, String meaning) {
    FunctionDoc doc = FunctionDoc.help(call, meaning, "", FunctionDoc.VARIES);
    return add(new FunctionDeclaration(owner, doc.name(), doc));
  }

  /** Gives signatures to an operator, or more to a function that another family declares. */
  public FunctionDeclaration overloads(String name) {
    return add(new FunctionDeclaration(owner, name, null));
  }

  public FunctionCategory category() {
    return category;
  }

  public List<FunctionDeclaration> declarations() {
    return declarations;
  }

  private FunctionDeclaration add(FunctionDeclaration definition) {
    declarations.add(definition);
    return definition;
  }
}
