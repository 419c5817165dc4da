# A short-video feed, as `mtbo profile` measures it in KuaiRand-Pure: 7,583 videos, and 47,275 impressions
# of 25 to 30 April 2022. These are aggregate figures. The data are by Chongming Gao, Shijun Li, Yuan Zhang,
# Jiawei Chen, Biao Li, Wenqiang Lei, Peng Jiang and Xiangnan He ("KuaiRand: An Unbiased Sequential
# Recommendation Dataset with Randomly Exposed Videos", CIKM 2022), under CC BY-SA 4.0.
# There are too few events to show how users differ in: share, hide. The defaults stand in: user_sd 1, and no correlation.
# The log of one ranker cannot show how strongly users react to another. The mechanisms keep the strengths that the config gives them.
events:
  click: {rate: 0.321, item_sd: 0.872, user_sd: 0.992, overdispersion: 2.49}
  like: {rate: 0.0125, item_sd: 0.927, user_sd: 2.34, overdispersion: 2.26}
  comment: {rate: 0.000539, item_sd: 1.19, user_sd: 1.9, overdispersion: 1.18}
  share: {rate: 0.000146, item_sd: 1.32, overdispersion: 1.05}
  long_view: {rate: 0.24, item_sd: 0.95, user_sd: 0.962, overdispersion: 2.1}
  hide: {rate: 0.000444, item_sd: 0.727, overdispersion: 1.26}
item_correlations:
  click: {like: 0.33, comment: 0.06, share: 0, long_view: 0.95, hide: 0.2}
  like: {comment: 0.62, share: 0.55, long_view: 0.27, hide: 0.3}
  comment: {share: 0.56, long_view: 0.03, hide: 0.32}
  share: {long_view: -0.05, hide: 0.27}
  long_view: {hide: 0.16}
user_correlations:
  click: {like: 0.35, comment: 0.25, long_view: 0.97}
  like: {comment: -0.02, long_view: 0.33}
  comment: {long_view: 0.26}
topics: {count: 43, effective: 13, variance_share: 0.153}
impressions_per_user: 4.46
