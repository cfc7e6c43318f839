package dev.duroc.generator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A random script and the files that it loads.
 *
 * @param ordered whether the order of the lines that it prints is part of its result
 */
public record RandomScript(int seed, String script, Map<String, String> files, boolean ordered) {
  /** DESCRIBE would show the name that Pig makes up for such a call. */
  private static final Pattern CALL_IN_COMPOUND_KEY = Pattern.compile("GROUP \\w+ BY \\(.*\\w\\(");

  public static RandomScript of(int seed) {
    RandomChoices random = new RandomChoices(seed);
    ScriptBuilder script = new ScriptBuilder(random);
    List<UnaryOperator<Relation>> operators =
        new ArrayList<>(new SingleInputOperators(script, random).all());
    operators.addAll(new MultiInputOperators(script, random).all());
    Relation last = script.load();
    for (int steps = random.between(1, 3); steps > 0; steps--) {
      last = script.applyOneOf(operators, last);
    }
    String ending = random.percent(10) ? "STORE @ INTO 'out';\ncat out\n" : "DUMP @;\n";
    String body = script.text();
    String describe = CALL_IN_COMPOUND_KEY.matcher(body).find() ? "" : "DESCRIBE @;\n";
    String text = body + (describe + ending).replace("@", last.alias());
    return new RandomScript(seed, text, script.files(), last.ordered());
  }

  /** Changes whenever the script or its data does. */
  public String fingerprint() {
    return Hashing.sha256().hashString(script + files, UTF_8).toString().substring(0, 12);
  }

  public Path writeTo(Path directory) throws IOException {
    Files.createDirectories(directory);
    Files.writeString(directory.resolve("script.pig"), script);
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(directory.resolve(file.getKey()), file.getValue());
    }
    return directory;
  }
}
