package dev.sluice.nativeimage;

import dev.sluice.nativeimage.Lookup.Kind;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.lang.reflect.AccessFlag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * What Sluice's own code needs, whichever turn a test took. Jackson looks at a field's type only once it meets a value,
 * and that may depend on timing: so a type that it binds counts with all that it can hold.
 */
final class OwnNeeds {
    private static final Pattern OWN_TYPE = Pattern.compile("L(dev/sluice/[\\w/$]+)");
    private static final Pattern PICOCLI = Pattern.compile("Lpicocli/CommandLine\\$(Command|Option|Parameters);");

    private OwnNeeds() {}

    static List<Lookup> of(NativeSources sources, Collection<Lookup> recorded) {
        var needs = new ArrayList<Lookup>();
        for (String path :
                sources.program().stream().map(entry -> entry.getName()).toList()) {
            if (path.matches("dev/sluice/.*\\.class")) {
                String name = path.replace(".class", "").replace('/', '.');
                if (isReadByPicocli(sources.parse(name).orElseThrow())) {
                    needs.add(new Lookup(Kind.ALL_MEMBERS, name, "", "picocli", ""));
                }
            } else if (path.matches("(db|dev/sluice)/.*[^/]")) {
                needs.add(new Lookup(Kind.RESOURCE, path, "", "Sluice", ""));
            }
        }
        var seen = new HashSet<String>();
        var bound = new ArrayDeque<String>();
        recorded.stream()
                .filter(lookup -> lookup.caller().startsWith("com.fasterxml.jackson"))
                .forEach(lookup -> bound.add(lookup.target()));
        for (String name = bound.poll(); name != null; name = bound.poll()) {
            if (name.startsWith("dev.sluice.") && seen.add(name)) {
                needs.add(new Lookup(Kind.ALL_MEMBERS, name, "", "Jackson", ""));
                sources.parse(name).ifPresent(type -> heldBy(type).forEach(bound::add));
            }
        }
        return needs;
    }

    private static boolean isReadByPicocli(ClassModel type) {
        return StreamSupport.stream(type.constantPool().spliterator(), false)
                .anyMatch(entry ->
                        entry instanceof Utf8Entry text && PICOCLI.matcher(text).matches());
    }

    /** The types of a record's components, a sealed type's cases, and the interfaces. */
    private static Stream<String> heldBy(ClassModel type) {
        Stream<String> components = type.fields().stream()
                .filter(field -> type.findAttribute(Attributes.record()).isPresent()
                        && !field.flags().has(AccessFlag.STATIC))
                .flatMap(field -> OWN_TYPE.matcher(signature(field)).results())
                .map(found -> found.group(1));
        Stream<ClassEntry> cases = type.findAttribute(Attributes.permittedSubclasses()).stream()
                .flatMap(permitted -> permitted.permittedSubclasses().stream());
        return Stream.concat(
                        components,
                        Stream.concat(cases, type.interfaces().stream()).map(ClassEntry::asInternalName))
                .map(name -> name.replace('/', '.'));
    }

    private static Utf8Entry signature(FieldModel field) {
        return field.findAttribute(Attributes.signature())
                .map(generic -> generic.signature())
                .orElse(field.fieldType());
    }
}
