{
  "scenario": {
    "name": "recommender",
    "dimensions": 10,
    "users": 64,
    "training_sessions": 200,
    "strength": 1.0,
    "blindness": 1.0,
    "drift": 1.0,
    "baseline": "same_window",
    "online_users": 25000.0,
    "online_noise": 1.0,
    "replay_sessions": 2000.0,
    "min_clicks": -8.0,
    "min_long_views": -8.0,
    "calibrate": "blindness",
    "world_seed": 100,
    "worlds": 2,
    "label": "recommender"
  },
  "budget": {
    "initial_online": 20,
    "initial_offline": 100,
    "rounds": 2,
    "candidates": 30,
    "online_per_round": 10,
    "anchors": 5
  },
  "study": "drift",
  "policies": 3,
  "batches": 2,
  "seeds": "0-1"
}
