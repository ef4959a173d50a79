"""`shots` against PySceneDetect, on films whose transitions are known."""
