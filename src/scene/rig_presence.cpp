#include "scene/rig.hpp"

namespace smear {

void Rig::prepare_presence(NodeId node) {
    const NodeSetup& setup = nodes_[node];
    NodeState& state = states_[node];
    state.ever_present = (setup.parent == no_node || is_ever_present(setup.parent)) &&
                         (setup.present.motion || setup.present.fixed.x > 0);
    state.toggled_by = setup.present.motion ? node : toggled_by(setup.parent);
}

bool Rig::is_present(NodeId node, double time) const {
    for (NodeId keyed = toggled_by(node); keyed != no_node; keyed = toggled_by(nodes_[keyed].parent)) {
        if (!(nodes_[keyed].present.at(time).x > 0)) return false;
    }
    return is_ever_present(node);
}

double Rig::next_toggle(NodeId node, double time) const {
    double next = infinity;
    for (NodeId keyed = toggled_by(node); keyed != no_node; keyed = toggled_by(nodes_[keyed].parent))
        next = min(next, nodes_[keyed].present.next_break(time));
    return next;
}

}  // namespace smear
