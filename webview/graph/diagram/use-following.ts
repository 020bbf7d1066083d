/** Points the camera at the run whenever that has moved. */
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { running, status } from "../../shared/session";
import type { Camera } from "./camera";
import { handleOf, type Drawing, type PlacedNode } from "./drawing";
import type { Marks } from "./marks";

export function useFollowing(camera: RefObject<Camera | null>, drawing: Drawing, marks: Marks, at: PlacedNode[]): void {
  const wasRunning = useRef(false);
  useLayoutEffect(() => {
    // Only the user leaves a stop.
    if (!wasRunning.current) camera.current!.takeOver();
    wasRunning.current = running.value;
  }, [running.value, status.value?.stopId]);

  // The trace is fetched anew at any news, and most news is no reason to move.
  const progress = [...marks.nodes.values()].reduce((sum, { visits }) => sum + visits, 0);
  const place = JSON.stringify(at.map(({ id }) => [id, marks.nodes.get(id)!.hook?.key]));
  useLayoutEffect(() => camera.current!.follow(at.map(handleOf)), [drawing, place, progress]);
}
