#include "report/incidents.h"

#include "core/misuse.h"
#include "core/names.h"
#include "report/sites.h"

void incidents_add_rules(json_t *report, const struct setup *setup)
{
    for (const struct rule *rule = setup->rules; rule < setup->rules + setup->rule_count; rule++) {
        json_t *entry = append_object(json_object_get(report, "faults"));
        int exact = names_find(NAMES(catalog_calls), rule->call);
        set_text(entry, "call", rule->call);
        set_text(entry, "error",
                 exact < 0 ? catalog_error_name(rule->error_api, rule->error)
                           : rule_error_name(rule, (enum call_id)exact));
        set_number(entry, "fired", 0);
        set_number(entry, "matched", 0);
        set_text(entry, "effect", rule_effect_names[rule->effect]);
        set_text(entry, "rule", rule_describe(rule).text);
        set_list(entry, "sites");
    }
}

static void describe_misuse(json_t *entry, struct reader *reader,
                            const struct incident_entry *incident)
{
    const struct incident_identity *identity = &incident->identity;

    set_text(entry, "type", misuse_names[identity->detail]);
    set_text(entry, "kind",
             identity->kind < KIND_COUNT ? catalog_kinds[identity->kind].name : NULL);
    json_object_set_new(entry, "object",
                        incident->object ? number_value(incident->object) : json_null());
    site_set(entry, "created", reader, identity->created);
    site_set(entry, "released", reader, identity->released);
}

static void describe_holders(json_t *list, struct reader *reader, cell_id id)
{
    const struct holders_entry *holders = reader_at(reader, id);
    struct map index = {0};

    for (size_t i = 0; id && i < holders->count; i++) {
        const struct holder *holder = &holders->holders[i];
        json_t *entry =
            site_entry(list, &index, hash_mix(site_key(reader, holder->created), holder->kind));
        set_text(entry, "kind", catalog_kinds[holder->kind].name);
        add_number(entry, "count", holder->count);
        add_number(entry, "bytes", holder->bytes);
        site_describe(entry, reader, holder->created);
    }
    map_clear(&index);
}

static void describe_shortage(json_t *entry, struct reader *reader,
                              const struct incident_entry *incident, const struct setup *setup)
{
    static const char *const causes[SHORTAGE_COUNT] = {"memory", "max_alloc", "objects"};
    const struct incident_identity *identity = &incident->identity;
    const struct device_spec *spec = &setup->devices[identity->device];
    const uint64_t limits[SHORTAGE_COUNT] = {spec->memory - spec->reserved, device_max_alloc(spec),
                                             spec->limits[identity->kind]};

    set_text(entry, "cause", causes[identity->detail]);
    set_text(entry, "kind", catalog_kinds[identity->kind].name);
    set_number(entry, "device", identity->device);
    set_number(entry, "bytes", incident->bytes);
    set_number(entry, "used", incident->used);
    set_number(entry, "limit", limits[identity->detail]);
    describe_holders(set_list(entry, "holders"), reader, incident->holders);
}

static void describe_fault(json_t *entry, json_t *rule_entry, const struct rule *rule,
                           enum call_id call)
{
    set_text(entry, "error", rule_error_name(rule, call));
    if (!*get_text(rule_entry, "error"))
        set_text(rule_entry, "error", get_text(entry, "error"));
}

static uint64_t identity_key(struct reader *reader, const struct incident_identity *identity)
{
    const uint64_t parts[] = {identity->type,
                              identity->detail,
                              identity->kind,
                              identity->device,
                              site_key(reader, identity->site),
                              site_key(reader, identity->created),
                              site_key(reader, identity->released)};

    return hash_bytes(0, parts, sizeof parts);
}

static void add_incident(json_t *report, struct reader *reader,
                         const struct incident_entry *incident, const struct setup *setup,
                         struct map *index)
{
    static const char *const lists[INCIDENT_TYPE_COUNT] = {"misuse", "unsupported", "faults",
                                                           "out_of_memory"};
    const struct incident_identity *identity = &incident->identity;
    json_t *list = json_object_get(report, lists[identity->type]);
    json_t *rule = identity->type == INCIDENT_FAULT ? json_array_get(list, identity->detail) : NULL;
    json_t *entry = site_entry(rule ? json_object_get(rule, "sites") : list, index,
                               identity_key(reader, identity));
    bool is_new = !json_object_size(entry);

    add_number(entry, "count", incident->count);
    if (!is_new)
        return;
    site_describe_process(entry, reader);
    set_number(entry, "ordinal", incident->ordinal);
    site_describe(entry, reader, identity->site);
    if (incident->note)
        set_text(entry, "note",
                 ((const struct text_entry *)reader_at(reader, incident->note))->text);
    if (rule)
        describe_fault(entry, rule, &setup->rules[identity->detail], identity->site.call);
    else if (identity->type == INCIDENT_MISUSE)
        describe_misuse(entry, reader, incident);
    else if (identity->type == INCIDENT_OUT_OF_MEMORY)
        describe_shortage(entry, reader, incident, setup);
}

void incidents_add(json_t *report, struct reader *reader, const struct setup *setup)
{
    struct map index = {0};

    for (cell_id id = 0; (id = reader_next(reader, id, ENTRY_INCIDENT));)
        add_incident(report, reader, reader_at(reader, id), setup, &index);
    map_clear(&index);
    FOR_EACH_JSON (rule, json_object_get(report, "faults")) {
        add_number(rule, "fired", reader->header->rule_fired[rule_index]);
        add_number(rule, "matched", reader->header->rule_matched[rule_index]);
    }
}
