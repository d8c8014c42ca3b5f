package dev.assay.planning;

import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.value.Digest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The slots of one case under one condition, which all have the same input. */
record SlotGroup(String caseId, String condition) {
  static SlotGroup of(Slot slot) {
    return new SlotGroup(slot.caseId(), slot.condition());
  }

  /** The digest of the input of each case under each of these conditions. */
  static Map<SlotGroup, Digest> inputs(Plan plan, List<PlannedCondition> conditions) {
    var inputs = new LinkedHashMap<SlotGroup, Digest>();
    for (String caseId : plan.cases().keySet()) {
      for (PlannedCondition condition : conditions) {
        var group = new SlotGroup(caseId, condition.name());
        inputs.put(group, plan.input(group.firstSlot()).digest());
      }
    }
    return inputs;
  }

  Slot firstSlot() {
    return new Slot(caseId, condition, 1, null);
  }
}
