/* What the `rules` of a spar.yaml mean. */
#pragma once

#include "bench/stats/gauge.h"
#include "target/yaml_fields.h"

bool read_rules(const yaml_source *from, yaml_field field, rule_list *rules);
