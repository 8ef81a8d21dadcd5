// Gravity by the Barnes–Hut method: a cluster of stars that is small for its distance acts as one point mass.
//
// The stars are sorted along a Hilbert curve, and a star's position in that order is its slot. The tree is then
// an implicit binary tree, like a binary heap: node 1 is the root, node n has children 2n and 2n + 1, and the
// star in slot k is node `leafCount` + k.
import { Floats, Ints, Pass, RECORD_WORDS, Reals, splat, sqrt, WIDTH } from "../runtime";

/** This many consecutive stars share one traversal of the tree, which spreads its cost and suits SIMD. */
export const STARS_PER_GROUP = 128;
const ROOT = 1;

/** The fields of a node's four-float record. */
export enum TreeNode {
  /** The centre of mass. */
  X,
  Y,
  StarCount,
  /** The mean squared distance of its stars from that centre, which measures the node's size. */
  Variance,
}

abstract class TreePass extends Pass {
  nodes: Floats;
  /** The star count, rounded up to a power of two. */
  leafCount: i32;
  count: i32;
  /** The index of the star in each slot. */
  order: Ints;
  /** The position of the star in each slot, padded to a whole number of groups. */
  sortedX: Floats;
  sortedY: Floats;

  getNode(index: i32): Floats {
    return this.nodes.from(index * RECORD_WORDS);
  }
}

/** Slots past the last star repeat its position with no mass, so they do not widen the last group. */
@kernel
@barrier(4096)
export class BuildTreeLeaves extends TreePass {
  stageX: Floats;
  stageY: Floats;

  run(from: i32, to: i32): void {
    for (let slot = from; slot < to; slot++) {
      const star = this.order[min(slot, this.count - 1)];
      const leaf = this.getNode(this.leafCount + slot);
      leaf[TreeNode.X] = this.stageX[star];
      leaf[TreeNode.Y] = this.stageY[star];
      leaf[TreeNode.StarCount] = slot < this.count ? 1 : 0;
      this.sortedX[slot] = this.stageX[star];
      this.sortedY[slot] = this.stageY[star];
    }
  }
}

/** Builds one level of the tree from the level below it. The range counts nodes from `firstNode`. */
@kernel
@barrier(4096)
export class BuildTreeLevel extends TreePass {
  firstNode: i32;

  run(from: i32, to: i32): void {
    for (let index = this.firstNode + from; index < this.firstNode + to; index++) {
      const left = this.getNode(2 * index);
      const right = this.getNode(2 * index + 1);
      const starCount = left[TreeNode.StarCount] + right[TreeNode.StarCount];
      const rightWeight = right[TreeNode.StarCount] / starCount;
      const dx = right[TreeNode.X] - left[TreeNode.X];
      const dy = right[TreeNode.Y] - left[TreeNode.Y];
      const parent = this.getNode(index);
      parent[TreeNode.X] = left[TreeNode.X] + rightWeight * dx;
      parent[TreeNode.Y] = left[TreeNode.Y] + rightWeight * dy;
      parent[TreeNode.StarCount] = starCount;
      parent[TreeNode.Variance] =
        (1 - rightWeight) * (left[TreeNode.Variance] + rightWeight * (dx * dx + dy * dy)) +
        rightWeight * right[TreeNode.Variance];
    }
  }
}

/** Computes each star's acceleration. The range counts groups of stars. */
@kernel
@barrier(8)
export class TraverseTree extends TreePass {
  /** Plummer softening, in m². It is added to each squared distance, so that close stars exert a finite force. */
  softeningSquared: f32;
  /** θ². A node is opened, and its children visited, if its variance exceeds θ² × its squared distance. */
  openingAngleSquared: f32;
  /** The softening that is added to the squared distance in that test, in m². */
  openingSofteningSquared: f32;
  /** G × the mass of one star, in m³/s². */
  mass: f32;
  /** If true, `outX` receives the sum of mass / distance, for the potential energy, instead of an acceleration. */
  computesPotential: bool;
  /** The running sums, by slot. */
  sumsX: Reals;
  sumsY: Reals;
  /** The results, by star. */
  outX: Floats;
  outY: Floats;

  run(from: i32, to: i32): void {
    for (
      let firstSlot = from * STARS_PER_GROUP;
      firstSlot < to * STARS_PER_GROUP;
      firstSlot += STARS_PER_GROUP
    ) {
      for (let slot = firstSlot; slot < firstSlot + STARS_PER_GROUP; slot += WIDTH) {
        this.sumsX[slot] = splat(0);
        this.sumsY[slot] = splat(0);
      }
      this.traverseForGroup(firstSlot);
      for (let slot = firstSlot; slot < min(firstSlot + STARS_PER_GROUP, this.count); slot++) {
        // x is written last, because for the potential the two outputs are the same array.
        this.outY[this.order[slot]] = changetype<Floats>(this.sumsY)[slot] * this.mass;
        this.outX[this.order[slot]] = changetype<Floats>(this.sumsX)[slot] * this.mass;
      }
    }
  }

  /** Traverses the tree depth first, with no stack. A node's distance is measured to the group's bounding box. */
  traverseForGroup(firstSlot: i32): void {
    let minX = this.sortedX[firstSlot];
    let maxX = minX;
    let minY = this.sortedY[firstSlot];
    let maxY = minY;
    for (let slot = firstSlot + 1; slot < firstSlot + STARS_PER_GROUP; slot++) {
      minX = min(minX, this.sortedX[slot]);
      maxX = max(maxX, this.sortedX[slot]);
      minY = min(minY, this.sortedY[slot]);
      maxY = max(maxY, this.sortedY[slot]);
    }

    let index = 2 * ROOT;
    while (index > ROOT) {
      const node = this.getNode(index);
      const dx = distanceToRange(node[TreeNode.X], minX, maxX);
      const dy = distanceToRange(node[TreeNode.Y], minY, maxY);
      if (
        node[TreeNode.Variance] >
        this.openingAngleSquared * (dx * dx + dy * dy + this.openingSofteningSquared)
      ) {
        index *= 2;
        continue;
      }
      if (node[TreeNode.StarCount] > 0) this.accumulateNode(node, firstSlot);
      // Move to the next node on this level, and climb while it is a left child. Dividing by the lowest set bit
      // does the whole climb at once. After the last node of a level, that reaches the root.
      index++;
      index /= index & -index;
    }
  }

  /** Adds the effect of a node, as one point mass, to every star in the group. */
  accumulateNode(node: Floats, firstSlot: i32): void {
    const x = splat(node[TreeNode.X]);
    const y = splat(node[TreeNode.Y]);
    const starCount = splat(node[TreeNode.StarCount]);
    const softeningSquared = splat(this.softeningSquared);
    for (let slot = firstSlot; slot < firstSlot + STARS_PER_GROUP; slot += WIDTH) {
      const dx = x - changetype<Reals>(this.sortedX)[slot];
      const dy = y - changetype<Reals>(this.sortedY)[slot];
      const distanceSquared = softeningSquared + dx * dx + dy * dy;
      if (this.computesPotential) {
        this.sumsX[slot] += starCount / sqrt(distanceSquared);
      } else {
        const forcePerMetre = starCount / (distanceSquared * sqrt(distanceSquared));
        this.sumsX[slot] += dx * forcePerMetre;
        this.sumsY[slot] += dy * forcePerMetre;
      }
    }
  }
}

/** Returns how far a value lies outside a range, or 0 if it is inside. It has no branches. */
function distanceToRange(value: f32, low: f32, high: f32): f32 {
  const signedDistance = abs(value - 0.5 * (low + high)) - 0.5 * (high - low);
  return 0.5 * (signedDistance + abs(signedDistance));
}
