package dev.duroc.udf;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Location;
import dev.duroc.algebra.Plugin;
import dev.duroc.algebra.Routine;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.extension.Extensions;
import dev.duroc.latin.extension.Extensions.Registration;
import dev.duroc.latin.extension.UserFunction;
import dev.duroc.latin.extension.UserLoader;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Text;
import dev.duroc.runtime.Plugins;
import dev.duroc.storage.FilePath;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The jars and scripts that one session has registered, and all that can be found in them and in
 * Pig's own. Statements must take turns to use it; its {@link Plugins} may run at any time.
 */
public final class UserCode implements Extensions, AutoCloseable {
  private static final Pattern PIGGYBANK = Pattern.compile("(?is)(.*[/:])?piggybank[^/]*");

  private final Hosting hosting;
  private final ClassPath classes;

  /** The script and the function that each name of a Python function stands for. */
  private final Map<String, ImmutableList<String>> scripted = new HashMap<>();

  private @Nullable FrontEnd front;
  private int sites;

  public UserCode(Hosting hosting) {
    this.hosting = hosting;
    this.classes = new ClassPath(hosting);
  }

  @Override
  public void register(Registration registration) {
    Text path = registration.path();
    Text language = registration.language();
    try {
      if (isBundled(registration)) {
        classes.addIfPresent(path.value());
        return;
      }
      hosting.gate().admitCode("REGISTER");
      if (language == null) {
        classes.add(path.value());
        return;
      }
      requireJython(language);
      String prefix =
          registration.namespace() == null ? "" : registration.namespace().value() + ".";
      FilePath file = classes.localFile(path.value()).map(FilePath::of).orElse(null);
      for (String function : front().runScript(new Kit.Script(path.value(), file), path.span())) {
        scripted.put(prefix + function, ImmutableList.of(path.value(), function));
      }
    } catch (DurocException e) {
      throw e.orAt(path.span());
    }
  }

  /** Scripts name piggybank by a path on their author's machine. */
  static boolean isBundled(Registration registration) {
    return registration.language() == null
        && PIGGYBANK.matcher(registration.path().value()).matches();
  }

  /** What is left of this for the script of a view. */
  public Extensions harmless() {
    return new HarmlessCode(this);
  }

  private static void requireJython(Text language) {
    if (!language.value().matches("(?i)jython|.*\\.JythonScriptEngine")) {
      throw Diagnostic.unsupported("a function in `" + language.value() + "`")
          .at(language.span())
          .fix("write it in Java, or in Python 2 with `USING jython`")
          .toException();
    } else if (UserCode.class.getResource("/org/python/util/PythonInterpreter.class") == null) {
      throw Diagnostic.error(ErrorCode.UNKNOWN_FUNCTION, "Python functions need Jython")
          .at(language.span())
          .because("it is not on the class path")
          .fix("put the jar of `org.python:jython-standalone:2.7.4` beside Duroc's own")
          .toException();
    }
  }

  @Override
  public boolean hides(String name) {
    return scripted.containsKey(name) || classes.hidesBuiltin(name);
  }

  @Override
  public boolean has(FunctionSpec function) {
    return recipe(function).isPresent();
  }

  @Override
  public Set<String> names() {
    return scripted.keySet();
  }

  @Override
  public Optional<UserFunction> function(Call call) {
    return recipe(call.function())
        .map(recipe -> Functions.bind(front(), recipe.at(call.span()), call));
  }

  @Override
  public Optional<UserLoader> loader(
      FunctionSpec function, Location location, @Nullable Schema declared) {
    return storageRecipe(function).map(recipe -> Loaders.bind(front(), recipe, location, declared));
  }

  @Override
  public Optional<Plugin> storer(
      FunctionSpec function, Location location, @Nullable Schema schema) {
    return storageRecipe(function).map(recipe -> Storers.bind(front(), recipe, location, schema));
  }

  @Override
  public Optional<Routine> comparator(FunctionSpec function) {
    return recipe(function).map(recipe -> UserComparator.bind(front(), recipe));
  }

  @Override
  public Optional<Routine> partitioner(FunctionSpec function) {
    return recipe(function).map(recipe -> UserPartitioner.bind(front(), recipe));
  }

  /** A script may name a library's own loader or storer, whose jar Duroc can then name. */
  private Optional<Recipe> storageRecipe(FunctionSpec function) {
    String name = function.name().text();
    Optional<Recipe> recipe = recipe(function);
    if (recipe.isEmpty() && Libraries.holding(name).isPresent()) {
      throw Libraries.missing(name, name).at(function.span()).toException();
    }
    return recipe;
  }

  Optional<Recipe> recipe(FunctionSpec function) {
    String name = function.name().text();
    ImmutableList<String> script = scripted.get(name);
    String signature = String.valueOf(++sites);
    if (script != null) {
      return Optional.of(new Recipe(name, Recipe.PYTHON, script, signature, function.span()));
    }
    ImmutableList<String> arguments =
        function.arguments().stream().map(Text::value).collect(toImmutableList());
    try {
      return classes
          .admit(name)
          .map(found -> new Recipe(name, found, arguments, signature, function.span()));
    } catch (DurocException e) {
      throw e.orAt(function.name().span());
    }
  }

  /** Opens a file that one of the session's jars holds. A confined session has none. */
  public Optional<InputStream> open(String name) {
    return classes.open(name);
  }

  /** What runs the plugins of a run that is about to start, or null if no plan can have any. */
  public @Nullable RunPlugins newPlugins() {
    return front == null ? null : new RunPlugins(front);
  }

  /** Whether a storer makes a folder at its location, and does not write to a database, say. */
  public static boolean writesFolder(Plugin storer) {
    return ((StoreSite) storer).writesFolder();
  }

  private FrontEnd front() {
    if (front == null) {
      front = new FrontEnd(hosting, classes);
    }
    return front;
  }

  @Override
  public void close() {
    try (classes) {
      if (front != null) {
        front.close();
      }
    }
  }
}
