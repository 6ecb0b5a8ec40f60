# The configuration that this site is made from. After changing it, make a site of your own with
#     sandbatch import cluster.yaml --out my-cluster
Region: us-east-2
Image: { Os: alinux2 }

Scheduling:
  Scheduler: slurm
  SlurmSettings:
    EnableMemoryBasedScheduling: false
    ScaledownIdletime: 10
  SlurmQueues:
    - Name: cpu
      Networking: { SubnetIds: [subnet-0example], PlacementGroup: { Enabled: true } }
      ComputeResources:
        - Name: cpu-hpc6a48xlarge
          Instances: [InstanceType: hpc6a.48xlarge]
          Efa: { Enabled: true }
          MinCount: 0
          MaxCount: 100

HeadNode:
  InstanceType: c5a.xlarge
  Networking: { SubnetId: subnet-0example }
  # mem.sh sets each node's RealMemory to 85% of its memory, and needs this policy to look that up.
  CustomActions:
    OnNodeConfigured:
      Script: https://raw.githubusercontent.com/aws-samples/pcluster-manager/main/resources/scripts/mem.sh
  Iam:
    AdditionalIamPolicies:
      - Policy: arn:aws:iam::aws:policy/AmazonEC2ReadOnlyAccess
